"""Words by which people ask for, present, revise and go back to a document.

They are hints that other evidence is weighed with. A chat in another language still has its
documents found by their shape, and chained by their names and shared text.
"""

import re

from knowledge.words import fold


class Cue:
    """Words and phrases, matched without case or accents.

    `*` stands for any ending and `_` for a space. Chinese and Japanese match anywhere.
    """

    def __init__(self, listed: str) -> None:
        entries = sorted(fold(listed).split(), key=len, reverse=True)
        spaced = "|".join(each for each in entries if each[0] < "\u2e80")
        spaced = spaced.replace("*", r"\w*").replace("_", r"[\s'’-]+")
        unspaced = (each for each in entries if each[0] >= "\u2e80")
        self.pattern = "(?:{})".format("|".join([rf"\b(?:{spaced})\b", *unspaced]))
        self._compiled = re.compile(self.pattern)

    def is_in(self, text: str) -> bool:
        return bool(self._compiled.search(fold(text)))

    def without(self, text: str) -> str:
        return self._compiled.sub(" ", fold(text))


MAKE = Cue("""
    write draft compose draw_up put_together generate create make_me make_a build translate
    ecri* redig* cree* genere* prepare* fais_moi tradui*
    escrib* redact* crea creame genera hazme haz_un* prepara* traduc*
    schreib* verfass* entwirf entwerfen erstell* formulier* übersetz*
    escrev* redij* crie scriv* schrijf напиши* составь* создай*
    写 起草 生成 制定 做一 翻译 書いて 作って 作成
""")
REVISE = Cue("""
    redo* rewrit* rework* redraft* revis* refactor* update* try_again it_again instead rather
    from_scratch
    start_over
    scrap new_one new_version another_go shorter longer shorten tighten convert* turn_it make_it
    restructur* rebuil* rebuild* reorgani* rethink* swapped adjusted corrected reworded redone
    refai* reecri* reecrit* repren* recommenc* revu* remani* refond* refonte plutot mis*_a_jour
    mets_a_jour de_zero raccourci* plus_court* corrige* retravaill*
    rehaz* rehac* rehech* reescri* replante* actualiz* de_nuevo otra_vez desde_cero mas_cort*
    corregid* ajustad* en_vez en_lugar ya_no
    nochmal* noch_mal noch_einmal neu überarbeit* umschreib* umgeschrieben aktualisier* stattdessen
    lieber kürzer von_vorn* angepasst* umbau* umgebaut
    refaz* refaca reescrev* atualiz* de_novo do_zero rifa* riscri* aggiorna* da_capo herschr*
    opnieuw
    перепиш* передела* заново обнов*
    重写 重新 重做 改成 改为 修改 更新 修订 書き直 作り直 やり直 修正
""")
NEW = Cue("""
    new fresh version nouveau nouvel* nuev* neue* fassung novo nova versão nuov* versione nieuwe
    нов* верси* 新 版
""")
COMPLAINT = Cue("""
    no not nobody never too doesn_t don_t isn_t won_t can_t doesnt dont isnt wont cant hate boring
    pas trop personne jamais nada nadie demasiad* nunca nicht kein* zu niemand não ninguém non
    troppo
    niet не слишком 不 太 没
""")
CONCESSION = Cue("""
    fair_enough fair you_re_right good_point good_catch agreed understood no_problem sorry then
    tu_as_raison vous_avez_raison entendu d_accord alors tienes_razon entendido de_acuerdo entonces
    du_hast_recht stimmt verstanden dann tem_razão boa_ideia hai_ragione 明白 你说得对
""")
POLITE = Cue("""
    can_you could_you peux_tu tu_peux pourrais* pouvez_vous puedes podrias me_haces kannst_du
    könntest_du machst_du können_sie podes puoi kun_je можешь 帮我
""")
MYSELF = Cue("i je j yo ich eu io ik я 我")
ANOTHER = Cue("""
    a an also too as_well next un une aussi suivant* una unos unas tambien siguiente
    ein eine einen nen auch nächst* um uma tambem anche een ook еще 一个 一份 一封 再写 另
""")
EDIT = Cue("""
    add remove delete drop change swap replace fix cut trim insert move rename extend expand
    proofread translate squeeze edit tweak polish put print show give_me send_me paste make
    ajout* enlev* supprim* retir* chang* remplac* modifi* mets montre* donne* redonne* affich* relis
    anad* agreg* quita* cambia* pon pon*lo pon*le muestra* ensena* dame pasame sacame
    füg* ergänz* entfern* änder* ersetz* streich* zeig* gib mach* kürz* tausch*
    adicion* acrescent* mostr* tira* troca* muda aggiung* togli voeg verwijder* toon
    добав* убер* удали* измени* замени* покажи*
    加 删 改 换 给我 显示 追加 削除 変更 見せて
""")
LATEST = Cue("""
    latest current final as_it_stands in_full so_far you_wrote u_wrote you_made you_gave we_made
    back_to
    derniere_version actuel* finale tu_as_ecrit ultima_version actual escribiste hiciste
    aktuell* neueste* endgültig* atual attuale huidige последн* текущ* 最新 最终 现在的 最終
""")
DEFINITE = Cue("""
    the that those this these it them my our your there le la les l ce cet cette ca mon ma mes notre
    el lo los las al del eso ese esa mi mis der die das den dem im vom zum es mein* unser*
    o os as do da isso meu minha il gli mio het de mijn эт* мой моя наш* 那 这 把 里 その あの この
""")
WORK = Cue("""
    draft* version* letter e_mail email essay chapter scene story poem speech toast script itinerary
    agenda budget schedule menu recipe resume cv abstract proposal contract clause policy post
    announcement statement bio invitation syllabus lyrics article report memo checklist template
    song plan table list outline code program query config function stylesheet schema file tests
    brouillon lettre courriel mail chapitre histoire poeme discours itineraire recette contrat
    borrador carta correo capitulo cuento poema discurso itinerario presupuesto receta contrato
    entwurf fassung brief anschreiben kapitel geschichte gedicht rede vertrag rezept lebenslauf
    rascunho versão bozza lettera versione versie черновик письмо глава верси*
    草稿 初稿 版本 邮件 文案 演讲 行程 下書き メール 原稿
""")
PRESENT = Cue("""
    here_s here_is here_it_is this_is below voici voila ci_dessous aqui_tienes aqui_esta aqui_va
    esto_es hier_ist das_ist anbei segue ecco вот 如下 以下
""")
ADVICE = Cue("""
    advice some a_few several tips steps step_by_step ways how why what reasons things points
    options ideas
    suggestions strategies considerations factors recommendations guide overview explanation
    comparison approach differences pros
    quelques conseils etapes comment pourquoi raisons pistes idees
    algun* consejos pasos como por_que razones ideas opciones
    einige ein_paar tipps schritte wie warum gründe möglichkeiten ideen
    dicas alcun* consigli enkele несколько совет*
    一些 几个 几点 建议 步骤 原因 いくつか 手順 理由
""")
REMARK = Cue("""
    let_me_know would_you_like want_me_to shall_i do_you_want if_you_d_like feel_free hope_this
    tell_me_if this_version this_draft everything_else the_rest_is unchanged untouched
    dis_moi dites_moi veux_tu voulez_vous souhaitez_vous si_tu_veux cette_version le_reste
    si_quieres quieres_que dime_si avisame esta_version el_resto
    sag_bescheid soll_ich möchtest_du möchten_sie diese_version diese_fassung der_rest
    se_quiser fammi_sapere 如果需要 需要我 其余
""")
GREETING = Cue("""
    dear subject to_whom cher chere madame monsieur objet estimad* querid* asunto sehr_geehrte*
    liebe lieber betreff prezad* assunto gentile oggetto geachte уважаем* 尊敬的 亲爱的 拝啓 件名
""")
AMEND = Cue("""
    replac* swap add_this add_these add_the_following append insert in_place_of change_th*
    remplac* ajout* inser* sustitu* reemplaz* anad* agreg* ersetz* tausch* füg* ergänz*
    substitu* sostitu* vervang замени* добав* 替换 换成 加上 添加 置き換 差し替 追加
""")
WHOLE = Cue("""
    full whole complete entire entier* complet* integral* enter[oa] ganze* komplett* vollständig*
    inteir* inter[oa] volledig* целиком полн* 完整 全部 全体
""")

VERSION = Cue("""
    version* draft* attempt take revision iteration brouillon jet mouture borrador intento
    fassung entwurf variante versão rascunho versione bozza versie верси* вариант* 版 稿 バージョン
    案
""")
ORDINALS = (
    Cue("first 1st premier* primer* erste* primeir* prim[oa] eerste перв* 第一 最初 最早"),
    Cue("second 2nd deuxieme seconde segund* zweite* second[oa] tweede втор* 第二"),
    Cue("third 3rd troisieme tercer* dritte* terceir* terz[oa] derde трет* 第三"),
    Cue("fourth 4th quatrieme cuart[oa] vierte* quart[oa] vierde четверт* 第四"),
    Cue("fifth 5th cinquieme quint[oa] fünfte* vijfde пят* 第五"),
)
ORIGINAL = Cue("""
    original originally originale* initial initiale* very_first earliest oldest d_origine
    tout*_premier* inicial ursprünglich* allererste* iniziale oorspronkelijk* исходн* изначальн*
    最初 最早 原来 原始 初稿 初版 元の
""")
EARLIER = Cue("""
    previous earlier older old prior former precedent* ancien* d_avant anterior* de_antes viej[oa]
    antigu[oa] vorherig* vorig* früher* alte* antig[oa] vecchi[oa] oude предыдущ* стар* прежн*
    上一 之前 以前 旧 前の
""")
PAST = Cue("""
    was were did had looked wrote gave made used_to you_did back_to
    etait etaient avait avais ressemblait as_fait as_ecrit reviens
    era eran tenia habia hiciste escribiste decia vuelve
    war waren hatte* sah lautete* geschrieben zurück
    tinha estava aveva был* выглядел* 是什么 什么样 でした だった
""")
SHOW = Cue("""
    show see look_at give_me bring_back paste again remontre* montre* revoir voir redonne*
    muestra* ensena* ver pasame otra_vez zeig* sehen nochmal mostr* покажи* 看看 给我看 見せて
""")
PARTS = Cue("""
    line* paragraph* sentence* word* part section* chapter* verse* stanza* step* row* column* item*
    day* night* week* month* year* half time page* slide* question* scene* point* thing name person
    ligne* paragraphe* phrase* partie chapitre* etape* jour* semaine* fois
    linea* parrafo* frase* parte capitulo* paso* dia* semana* vez plato
    zeile* absatz satz teil kapitel schritt* tag* woche* mal
""")
GO_BACK = Cue("""
    keep stick_with stay_with go_back back_to go_with revert* restore prefer* liked was_better use
    garde* reven* reviens repren* rest*_sur etait_mieux
    quedo quedamos quedate deja* vuelve volv* prefier* preferia mejor
    behalt* bleib* zurück lieber besser nimm nehmen
    volt* fic* mant* torn* tieni верни* оставь* 还是 用回 保留 恢复 戻して 方がいい
""")
UNDO = Cue("""
    undo_that undo_this revert_that revert_it scrap_that_version change_it_back put_it_back
    annule_ca deshaz* rückgängig desfaz* отмени* 撤销 元に戻
""")
ONE = Cue("one celle celui la_de el_de l*_anterior el_anterior die_vor* die_alte den_alten 那个")
NOT = Cue("don_t dont do_not never ne_pas nicht 不要 别")
