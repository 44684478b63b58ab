BEGIN;
CREATE TABLE "django_migrations" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app" varchar(255) NOT NULL, "name" varchar(255) NOT NULL, "applied" datetime NOT NULL);
CREATE TABLE "accounts_invitation" ("id" char(32) NOT NULL PRIMARY KEY, "name" varchar(150) NOT NULL, "expires_at" datetime NOT NULL);
CREATE TABLE "auth_group_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "auth_user_groups" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "auth_user_user_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "django_admin_log" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "object_id" text NULL, "object_repr" varchar(200) NOT NULL, "action_flag" smallint unsigned NOT NULL CHECK ("action_flag" >= 0), "change_message" text NOT NULL, "content_type_id" integer NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "action_time" datetime NOT NULL);
CREATE TABLE "django_content_type" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app_label" varchar(100) NOT NULL, "model" varchar(100) NOT NULL);
CREATE TABLE "auth_permission" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "content_type_id" integer NOT NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "codename" varchar(100) NOT NULL, "name" varchar(255) NOT NULL);
CREATE TABLE "auth_group" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(150) NOT NULL UNIQUE);
CREATE TABLE "auth_user" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "password" varchar(128) NOT NULL, "last_login" datetime NULL, "is_superuser" bool NOT NULL, "username" varchar(150) NOT NULL UNIQUE, "last_name" varchar(150) NOT NULL, "email" varchar(254) NOT NULL, "is_staff" bool NOT NULL, "is_active" bool NOT NULL, "date_joined" datetime NOT NULL, "first_name" varchar(150) NOT NULL);
CREATE TABLE "axes_accessattempt" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_agent" varchar(255) NOT NULL, "ip_address" char(39) NULL, "username" varchar(255) NULL, "http_accept" varchar(1025) NOT NULL, "path_info" varchar(255) NOT NULL, "attempt_time" datetime NOT NULL, "get_data" text NOT NULL, "post_data" text NOT NULL, "failures_since_start" integer unsigned NOT NULL CHECK ("failures_since_start" >= 0));
CREATE TABLE "axes_accessfailurelog" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_agent" varchar(255) NOT NULL, "ip_address" char(39) NULL, "username" varchar(255) NULL, "http_accept" varchar(1025) NOT NULL, "path_info" varchar(255) NOT NULL, "attempt_time" datetime NOT NULL, "locked_out" bool NOT NULL);
CREATE TABLE "axes_accesslog" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_agent" varchar(255) NOT NULL, "ip_address" char(39) NULL, "username" varchar(255) NULL, "http_accept" varchar(1025) NOT NULL, "path_info" varchar(255) NOT NULL, "attempt_time" datetime NOT NULL, "logout_time" datetime NULL, "session_hash" varchar(64) NOT NULL);
CREATE TABLE "axes_accessattemptexpiration" ("access_attempt_id" integer NOT NULL PRIMARY KEY REFERENCES "axes_accessattempt" ("id") DEFERRABLE INITIALLY DEFERRED, "expires_at" datetime NOT NULL);
CREATE TABLE "knowledge_knowledgebase" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "revision" char(32) NOT NULL, "last_passage" bigint unsigned NOT NULL CHECK ("last_passage" >= 0), "last_embedded" bigint unsigned NOT NULL CHECK ("last_embedded" >= 0), "embedding_model" varchar(500) NOT NULL, "last_source" bigint unsigned NOT NULL CHECK ("last_source" >= 0), "synced" bigint unsigned NULL CHECK ("synced" >= 0), "owner_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "knowledge_passage" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "source" bigint NOT NULL, "rank" integer unsigned NOT NULL CHECK ("rank" >= 0), "day" integer unsigned NOT NULL CHECK ("day" >= 0), "start" integer unsigned NOT NULL CHECK ("start" >= 0), "end" integer unsigned NOT NULL CHECK ("end" >= 0), "tokens" integer unsigned NOT NULL CHECK ("tokens" >= 0), "terms" BLOB NOT NULL, "vector" BLOB NULL, "base_id" bigint NOT NULL REFERENCES "knowledge_knowledgebase" ("id") DEFERRABLE INITIALLY DEFERRED, "file_id" bigint NULL REFERENCES "knowledge_file" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "knowledge_source" ("key" bigint NOT NULL PRIMARY KEY, "checksum" bigint unsigned NOT NULL CHECK ("checksum" >= 0), "words" text NOT NULL, "base_id" bigint NOT NULL REFERENCES "knowledge_knowledgebase" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE VIRTUAL TABLE knowledge_words USING fts5(
            words, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '_'"
        );
CREATE TABLE "chat_preferences" ("user_id" integer NOT NULL PRIMARY KEY REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "instructions" text NOT NULL);
CREATE TABLE "chat_importjob" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "lease" char(32) NULL, "lease_until" datetime NULL, "name" text NOT NULL, "restores" bool NOT NULL, "status" varchar(10) NOT NULL, "language" varchar(10) NOT NULL, "attempts" smallint unsigned NOT NULL CHECK ("attempts" >= 0), "percent" smallint unsigned NOT NULL CHECK ("percent" >= 0), "report" text NOT NULL CHECK ((JSON_VALID("report") OR "report" IS NULL)), "error" text NOT NULL, "created_at" datetime NOT NULL, "owner_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "chat_ledger" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "leaf_id" bigint NULL, "seen" text NOT NULL CHECK ((JSON_VALID("seen") OR "seen" IS NULL)), "conversation_id" char(32) NULL UNIQUE REFERENCES "chat_conversation" ("id") DEFERRABLE INITIALLY DEFERRED, "owner_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "chat_attachment" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "position" bigint unsigned NULL CHECK ("position" >= 0), "file_id" bigint NOT NULL REFERENCES "knowledge_file" ("id") DEFERRABLE INITIALLY DEFERRED, "conversation_id" char(32) NOT NULL REFERENCES "chat_conversation" ("id") DEFERRABLE INITIALLY DEFERRED, "message_id" bigint NULL REFERENCES "chat_message" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "chat_pin" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "active" bool NOT NULL, "since" integer unsigned NULL CHECK ("since" >= 0), "text" text NOT NULL, "conversation_id" char(32) NOT NULL REFERENCES "chat_conversation" ("id") DEFERRABLE INITIALLY DEFERRED, "source_id" bigint NULL REFERENCES "chat_message" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "chat_preamble" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "fingerprint" varchar(64) NOT NULL, "instructions" text NOT NULL, "tools" text NOT NULL CHECK ((JSON_VALID("tools") OR "tools" IS NULL)), "conversation_id" char(32) NOT NULL REFERENCES "chat_conversation" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "chat_compaction" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "shown_after" integer unsigned NOT NULL CHECK ("shown_after" >= 0), "trigger" varchar(10) NOT NULL, "undone" bool NOT NULL, "kept" bool NOT NULL, "created_at" datetime NOT NULL, "files_reach" bigint unsigned NOT NULL CHECK ("files_reach" >= 0), "results_reach" bigint unsigned NOT NULL CHECK ("results_reach" >= 0), "activity_reach" bigint unsigned NOT NULL CHECK ("activity_reach" >= 0), "summary_reach" integer unsigned NOT NULL CHECK ("summary_reach" >= 0), "window" integer unsigned NOT NULL CHECK ("window" >= 0), "tokens_before" bigint unsigned NOT NULL CHECK ("tokens_before" >= 0), "tokens_after" integer unsigned NOT NULL CHECK ("tokens_after" >= 0), "freed" text NOT NULL CHECK ((JSON_VALID("freed") OR "freed" IS NULL)), "removed_files" text NOT NULL CHECK ((JSON_VALID("removed_files") OR "removed_files" IS NULL)), "removed_results" text NOT NULL CHECK ((JSON_VALID("removed_results") OR "removed_results" IS NULL)), "model_name" varchar(200) NOT NULL, "prompt_tokens" bigint unsigned NOT NULL CHECK ("prompt_tokens" >= 0), "completion_tokens" integer unsigned NOT NULL CHECK ("completion_tokens" >= 0), "seconds" real NOT NULL, "failure" text NOT NULL, "conversation_id" char(32) NOT NULL REFERENCES "chat_conversation" ("id") DEFERRABLE INITIALLY DEFERRED, "through_id" bigint NOT NULL REFERENCES "chat_message" ("id") DEFERRABLE INITIALLY DEFERRED, "summary_id" bigint NULL REFERENCES "chat_summary" ("id") DEFERRABLE INITIALLY DEFERRED, "made_after_id" bigint NULL REFERENCES "chat_message" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "chat_toolcall_files" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "toolcall_id" bigint NOT NULL REFERENCES "chat_toolcall" ("id") DEFERRABLE INITIALLY DEFERRED, "file_id" bigint NOT NULL REFERENCES "knowledge_file" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "chat_toolcall_messages" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "toolcall_id" bigint NOT NULL REFERENCES "chat_toolcall" ("id") DEFERRABLE INITIALLY DEFERRED, "message_id" bigint NOT NULL REFERENCES "chat_message" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "chat_toolserver" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(60) NOT NULL, "command" text NOT NULL, "url" text NOT NULL, "sealed_secrets" text NOT NULL, "timeout" smallint unsigned NOT NULL CHECK ("timeout" >= 0), "shared" bool NOT NULL, "tools" text NOT NULL CHECK ((JSON_VALID("tools") OR "tools" IS NULL)), "owner_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "chat_uploadchunk" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "data" BLOB NOT NULL, "job_id" bigint NOT NULL REFERENCES "chat_importjob" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "chat_summaryjob" ("lease" char(32) NULL, "lease_until" datetime NULL, "conversation_id" char(32) NOT NULL PRIMARY KEY REFERENCES "chat_conversation" ("id") DEFERRABLE INITIALLY DEFERRED, "status" varchar(10) NOT NULL, "start" integer unsigned NOT NULL CHECK ("start" >= 0), "end" integer unsigned NOT NULL CHECK ("end" >= 0), "asked" integer unsigned NULL CHECK ("asked" >= 0), "focus" text NOT NULL, "consented" bool NOT NULL, "language" varchar(10) NOT NULL, "tokens" bigint unsigned NOT NULL CHECK ("tokens" >= 0), "tokens_read" bigint unsigned NOT NULL CHECK ("tokens_read" >= 0), "error" text NOT NULL);
CREATE TABLE "chat_fingerprint" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "value" varchar(32) NOT NULL, "owner_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "ledger_id" bigint NOT NULL REFERENCES "chat_ledger" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "imported_once" UNIQUE ("owner_id", "value"));
CREATE TABLE "chat_toolswitch" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "allowed" text NOT NULL CHECK ((JSON_VALID("allowed") OR "allowed" IS NULL)), "conversation_id" char(32) NOT NULL REFERENCES "chat_conversation" ("id") DEFERRABLE INITIALLY DEFERRED, "server_id" bigint NOT NULL REFERENCES "chat_toolserver" ("id") DEFERRABLE INITIALLY DEFERRED, "chosen" text NULL CHECK ((JSON_VALID("chosen") OR "chosen" IS NULL)), CONSTRAINT "switched_on_once" UNIQUE ("conversation_id", "server_id"));
CREATE TABLE "django_session" ("session_key" varchar(40) NOT NULL PRIMARY KEY, "session_data" text NOT NULL, "expire_date" datetime NOT NULL);
CREATE TABLE "accounts_resetlink" ("id" char(32) NOT NULL PRIMARY KEY, "user_id" integer NOT NULL UNIQUE REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "knowledge_blob" ("file_id" bigint NOT NULL PRIMARY KEY REFERENCES "knowledge_file" ("id") DEFERRABLE INITIALLY DEFERRED, "picture" BLOB NULL, "picture_type" varchar(20) NOT NULL, "data" BLOB NOT NULL, "recognized" text NOT NULL CHECK ((JSON_VALID("recognized") OR "recognized" IS NULL)));
CREATE TABLE "knowledge_file" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "lease" char(32) NULL, "lease_until" datetime NULL, "name" text NOT NULL, "size" bigint unsigned NOT NULL CHECK ("size" >= 0), "sha256" varchar(64) NOT NULL, "status" varchar(10) NOT NULL, "problem" varchar(20) NOT NULL, "kind" varchar(20) NOT NULL, "tokens" integer unsigned NOT NULL CHECK ("tokens" >= 0), "excluded" bool NOT NULL, "searched" bool NOT NULL, "indexed" bool NOT NULL, "created_at" datetime NOT NULL, "places" text NOT NULL CHECK ((JSON_VALID("places") OR "places" IS NULL)), "blank_pages" text NOT NULL CHECK ((JSON_VALID("blank_pages") OR "blank_pages" IS NULL)), "text" text NOT NULL, "base_id" bigint NOT NULL REFERENCES "knowledge_knowledgebase" ("id") DEFERRABLE INITIALLY DEFERRED, "attempts" smallint unsigned NOT NULL CHECK ("attempts" >= 0), "caveats" text NOT NULL CHECK ((JSON_VALID("caveats") OR "caveats" IS NULL)), "edition" integer unsigned NOT NULL CHECK ("edition" >= 0), "encoding" varchar(20) NOT NULL, "goes_whole" bool NOT NULL, "language" varchar(20) NOT NULL, "pages_recognized" integer unsigned NOT NULL CHECK ("pages_recognized" >= 0), "pages_to_recognize" integer unsigned NOT NULL CHECK ("pages_to_recognize" >= 0), "picture_tokens" integer unsigned NOT NULL CHECK ("picture_tokens" >= 0), "preface" text NOT NULL, "reader" smallint unsigned NOT NULL CHECK ("reader" >= 0), CONSTRAINT "file_stored_once" UNIQUE ("base_id", "sha256"));
CREATE TABLE "knowledge_table" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" text NOT NULL, "sheet" text NOT NULL, "columns" text NOT NULL CHECK ((JSON_VALID("columns") OR "columns" IS NULL)), "rows" integer unsigned NOT NULL CHECK ("rows" >= 0), "omitted" integer unsigned NOT NULL CHECK ("omitted" >= 0), "header" text NOT NULL CHECK ((JSON_VALID("header") OR "header" IS NULL)), "spans" BLOB NOT NULL, "words" text NOT NULL, "cells" text NOT NULL CHECK ((JSON_VALID("cells") OR "cells" IS NULL)), "file_id" bigint NOT NULL REFERENCES "knowledge_file" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "chat_documentscan" ("conversation_id" char(32) NOT NULL PRIMARY KEY REFERENCES "chat_conversation" ("id") DEFERRABLE INITIALLY DEFERRED, "last_message" bigint unsigned NOT NULL CHECK ("last_message" >= 0));
CREATE TABLE "chat_document" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" text NOT NULL, "naming" smallint unsigned NOT NULL CHECK ("naming" >= 0), "kept" bool NOT NULL, "conversation_id" char(32) NOT NULL REFERENCES "chat_conversation" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "chat_version" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "depth" integer NOT NULL, "start" integer unsigned NOT NULL CHECK ("start" >= 0), "end" integer unsigned NOT NULL CHECK ("end" >= 0), "tokens" integer unsigned NOT NULL CHECK ("tokens" >= 0), "kind" varchar(10) NOT NULL, "language" varchar(30) NOT NULL, "marked" bool NOT NULL, "terms" BLOB NOT NULL, "shingles" BLOB NOT NULL, "amends_id" bigint NULL REFERENCES "chat_version" ("id") DEFERRABLE INITIALLY DEFERRED, "conversation_id" char(32) NOT NULL REFERENCES "chat_conversation" ("id") DEFERRABLE INITIALLY DEFERRED, "document_id" bigint NOT NULL REFERENCES "chat_document" ("id") DEFERRABLE INITIALLY DEFERRED, "message_id" bigint NOT NULL REFERENCES "chat_message" ("id") DEFERRABLE INITIALLY DEFERRED, "rejected_by_id" bigint NULL REFERENCES "chat_message" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "chat_enclosure" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "conversation_id" char(32) NOT NULL REFERENCES "chat_conversation" ("id") DEFERRABLE INITIALLY DEFERRED, "message_id" bigint NOT NULL REFERENCES "chat_message" ("id") DEFERRABLE INITIALLY DEFERRED, "question_id" bigint NULL REFERENCES "chat_message" ("id") DEFERRABLE INITIALLY DEFERRED, "version_id" bigint NULL REFERENCES "chat_version" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "chat_message" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "lease" char(32) NULL, "lease_until" datetime NULL, "depth" integer unsigned NOT NULL CHECK ("depth" >= 0), "on_branch" bool NOT NULL, "role" varchar(10) NOT NULL, "status" varchar(10) NOT NULL, "waits_for" varchar(10) NOT NULL, "send_id" char(32) NULL, "created_at" datetime NOT NULL, "tokens" integer unsigned NOT NULL CHECK ("tokens" >= 0), "carries_summary" bool NOT NULL, "model_name" varchar(200) NOT NULL, "prompt_tokens" integer unsigned NOT NULL CHECK ("prompt_tokens" >= 0), "completion_tokens" integer unsigned NOT NULL CHECK ("completion_tokens" >= 0), "fill" smallint unsigned NULL CHECK ("fill" >= 0), "receipt" text NULL CHECK ((JSON_VALID("receipt") OR "receipt" IS NULL)), "error" text NOT NULL, "reasoning" text NOT NULL, "text" text NOT NULL, "conversation_id" char(32) NOT NULL REFERENCES "chat_conversation" ("id") DEFERRABLE INITIALLY DEFERRED, "cached_tokens" integer unsigned NOT NULL CHECK ("cached_tokens" >= 0), "percent_read" smallint unsigned NULL CHECK ("percent_read" >= 0), "tokens_to_read" integer unsigned NOT NULL CHECK ("tokens_to_read" >= 0), "origin_id" bigint NULL REFERENCES "chat_message" ("id") DEFERRABLE INITIALLY DEFERRED, "parent_id" bigint NULL REFERENCES "chat_message" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "chat_connection" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(100) NOT NULL, "provider" varchar(20) NOT NULL, "url" varchar(500) NOT NULL, "sealed_key" text NOT NULL, "startup" bool NOT NULL, "summariser_id" bigint NULL REFERENCES "chat_languagemodel" ("id") DEFERRABLE INITIALLY DEFERRED, "sealed_headers" text NOT NULL);
CREATE TABLE "chat_conversation" ("id" char(32) NOT NULL PRIMARY KEY, "title" text NOT NULL, "title_generated" bool NOT NULL, "instructions" text NOT NULL, "calibration" text NOT NULL CHECK ((JSON_VALID("calibration") OR "calibration" IS NULL)), "threshold" smallint unsigned NOT NULL CHECK ("threshold" >= 0), "shortens_itself" bool NOT NULL, "returned_draft" text NOT NULL, "nudge_dismissed" bool NOT NULL, "archived" bool NOT NULL, "sample" bool NOT NULL, "version" bigint unsigned NOT NULL CHECK ("version" >= 0), "created_at" datetime NOT NULL, "active_at" datetime NULL, "knowledge_id" bigint NOT NULL UNIQUE REFERENCES "knowledge_knowledgebase" ("id") DEFERRABLE INITIALLY DEFERRED, "owner_id" integer NOT NULL REFERENCES "auth_user" ("id") DEFERRABLE INITIALLY DEFERRED, "model_id" bigint NULL REFERENCES "chat_languagemodel" ("id") DEFERRABLE INITIALLY DEFERRED, "time_zone" varchar(64) NOT NULL, "temperature" real NULL, "thinking_effort" varchar(10) NOT NULL);
CREATE TABLE "chat_languagemodel" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(200) NOT NULL, "is_default" bool NOT NULL, "window_override" integer unsigned NULL CHECK ("window_override" >= 0), "reply_allowance" integer unsigned NULL CHECK ("reply_allowance" >= 0), "uses_tools" bool NOT NULL, "sees_images" bool NOT NULL, "detected_at" datetime NULL, "detected_window" integer unsigned NULL CHECK ("detected_window" >= 0), "slots" integer unsigned NULL CHECK ("slots" >= 0), "learned_at" datetime NULL, "learned_window" integer unsigned NULL CHECK ("learned_window" >= 0), "calibration" text NOT NULL CHECK ((JSON_VALID("calibration") OR "calibration" IS NULL)), "connection_id" bigint NOT NULL REFERENCES "chat_connection" ("id") DEFERRABLE INITIALLY DEFERRED, "reading_speed" real NULL, "detected_features" text NOT NULL CHECK ((JSON_VALID("detected_features") OR "detected_features" IS NULL)), "refusals" text NOT NULL CHECK ((JSON_VALID("refusals") OR "refusals" IS NULL)));
CREATE TABLE "chat_toolcall" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "position" bigint unsigned NOT NULL CHECK ("position" >= 0), "round" integer unsigned NOT NULL CHECK ("round" >= 0), "status" varchar(10) NOT NULL, "repeats" bool NOT NULL, "call_id" text NOT NULL, "name" text NOT NULL, "call_tokens" integer unsigned NOT NULL CHECK ("call_tokens" >= 0), "said_tokens" integer unsigned NOT NULL CHECK ("said_tokens" >= 0), "sent_tokens" integer unsigned NOT NULL CHECK ("sent_tokens" >= 0), "arguments" text NOT NULL, "said" text NOT NULL, "echo" text NULL CHECK ((JSON_VALID("echo") OR "echo" IS NULL)), "sent" text NOT NULL, "whole" text NOT NULL, "conversation_id" char(32) NOT NULL REFERENCES "chat_conversation" ("id") DEFERRABLE INITIALLY DEFERRED, "message_id" bigint NOT NULL REFERENCES "chat_message" ("id") DEFERRABLE INITIALLY DEFERRED, "target" varchar(64) NOT NULL);
CREATE TABLE "chat_carriedsummary" ("lines" text NOT NULL CHECK ((JSON_VALID("lines") OR "lines" IS NULL)), "dropped" text NOT NULL CHECK ((JSON_VALID("dropped") OR "dropped" IS NULL)), "tokens" integer unsigned NOT NULL CHECK ("tokens" >= 0), "created_at" datetime NOT NULL, "message_id" bigint NOT NULL PRIMARY KEY REFERENCES "chat_message" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "chat_piece" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "lines" text NOT NULL CHECK ((JSON_VALID("lines") OR "lines" IS NULL)), "tokens" integer unsigned NOT NULL CHECK ("tokens" >= 0), "created_at" datetime NOT NULL, "start" integer unsigned NOT NULL CHECK ("start" >= 0), "end" integer unsigned NOT NULL CHECK ("end" >= 0), "merged" bool NOT NULL, "model_name" varchar(200) NOT NULL, "prompt_tokens" integer unsigned NOT NULL CHECK ("prompt_tokens" >= 0), "completion_tokens" integer unsigned NOT NULL CHECK ("completion_tokens" >= 0), "seconds" real NOT NULL, "conversation_id" char(32) NOT NULL REFERENCES "chat_conversation" ("id") DEFERRABLE INITIALLY DEFERRED, "last_id" bigint NOT NULL REFERENCES "chat_message" ("id") DEFERRABLE INITIALLY DEFERRED, "dropped" text NOT NULL CHECK ((JSON_VALID("dropped") OR "dropped" IS NULL)), "retired" text NOT NULL CHECK ((JSON_VALID("retired") OR "retired" IS NULL)));
CREATE TABLE "chat_summary" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "lines" text NOT NULL CHECK ((JSON_VALID("lines") OR "lines" IS NULL)), "tokens" integer unsigned NOT NULL CHECK ("tokens" >= 0), "created_at" datetime NOT NULL, "end" integer unsigned NOT NULL CHECK ("end" >= 0), "written" bool NOT NULL, "text" text NOT NULL, "conversation_id" char(32) NOT NULL REFERENCES "chat_conversation" ("id") DEFERRABLE INITIALLY DEFERRED, "dropped" text NOT NULL CHECK ((JSON_VALID("dropped") OR "dropped" IS NULL)));
CREATE TABLE "chat_strike" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "first" integer unsigned NOT NULL CHECK ("first" >= 0), "last" integer unsigned NOT NULL CHECK ("last" >= 0), "until" integer unsigned NOT NULL CHECK ("until" >= 0), "text" text NOT NULL, "said" text NOT NULL, "conversation_id" char(32) NOT NULL REFERENCES "chat_conversation" ("id") DEFERRABLE INITIALLY DEFERRED, "source_id" bigint NOT NULL REFERENCES "chat_message" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "django_migrations" VALUES (1, 'accounts', '0001_initial', '2027-01-02 10:17:46.033518');
INSERT INTO "django_migrations" VALUES (2, 'contenttypes', '0001_initial', '2027-01-02 10:17:46.043534');
INSERT INTO "django_migrations" VALUES (3, 'auth', '0001_initial', '2027-01-02 10:17:46.049372');
INSERT INTO "django_migrations" VALUES (4, 'admin', '0001_initial', '2027-01-02 10:17:46.052256');
INSERT INTO "django_migrations" VALUES (5, 'admin', '0002_logentry_remove_auto_add', '2027-01-02 10:17:46.099155');
INSERT INTO "django_migrations" VALUES (6, 'admin', '0003_logentry_add_action_flag_choices', '2027-01-02 10:17:46.102637');
INSERT INTO "django_migrations" VALUES (7, 'contenttypes', '0002_remove_content_type_name', '2027-01-02 10:17:46.110467');
INSERT INTO "django_migrations" VALUES (8, 'auth', '0002_alter_permission_name_max_length', '2027-01-02 10:17:46.114292');
INSERT INTO "django_migrations" VALUES (9, 'auth', '0003_alter_user_email_max_length', '2027-01-02 10:17:46.118225');
INSERT INTO "django_migrations" VALUES (10, 'auth', '0004_alter_user_username_opts', '2027-01-02 10:17:46.120725');
INSERT INTO "django_migrations" VALUES (11, 'auth', '0005_alter_user_last_login_null', '2027-01-02 10:17:46.124168');
INSERT INTO "django_migrations" VALUES (12, 'auth', '0006_require_contenttypes_0002', '2027-01-02 10:17:46.124433');
INSERT INTO "django_migrations" VALUES (13, 'auth', '0007_alter_validators_add_error_messages', '2027-01-02 10:17:46.127826');
INSERT INTO "django_migrations" VALUES (14, 'auth', '0008_alter_user_username_max_length', '2027-01-02 10:17:46.131449');
INSERT INTO "django_migrations" VALUES (15, 'auth', '0009_alter_user_last_name_max_length', '2027-01-02 10:17:46.134848');
INSERT INTO "django_migrations" VALUES (16, 'auth', '0010_alter_group_name_max_length', '2027-01-02 10:17:46.138440');
INSERT INTO "django_migrations" VALUES (17, 'auth', '0011_update_proxy_permissions', '2027-01-02 10:17:46.140981');
INSERT INTO "django_migrations" VALUES (18, 'auth', '0012_alter_user_first_name_max_length', '2027-01-02 10:17:46.144255');
INSERT INTO "django_migrations" VALUES (19, 'axes', '0001_initial', '2027-01-02 10:17:46.145857');
INSERT INTO "django_migrations" VALUES (20, 'axes', '0002_auto_20151217_2044', '2027-01-02 10:17:46.159795');
INSERT INTO "django_migrations" VALUES (21, 'axes', '0003_auto_20160322_0929', '2027-01-02 10:17:46.165179');
INSERT INTO "django_migrations" VALUES (22, 'axes', '0004_auto_20181024_1538', '2027-01-02 10:17:46.169294');
INSERT INTO "django_migrations" VALUES (23, 'axes', '0005_remove_accessattempt_trusted', '2027-01-02 10:17:46.171201');
INSERT INTO "django_migrations" VALUES (24, 'axes', '0006_remove_accesslog_trusted', '2027-01-02 10:17:46.173050');
INSERT INTO "django_migrations" VALUES (25, 'axes', '0007_alter_accessattempt_unique_together', '2027-01-02 10:17:46.177739');
INSERT INTO "django_migrations" VALUES (26, 'axes', '0008_accessfailurelog', '2027-01-02 10:17:46.178898');
INSERT INTO "django_migrations" VALUES (27, 'axes', '0009_add_session_hash', '2027-01-02 10:17:46.180935');
INSERT INTO "django_migrations" VALUES (28, 'axes', '0010_accessattemptexpiration', '2027-01-02 10:17:46.182051');
INSERT INTO "django_migrations" VALUES (29, 'knowledge', '0001_initial', '2027-01-02 10:17:46.213616');
INSERT INTO "django_migrations" VALUES (30, 'chat', '0001_initial', '2027-01-02 10:17:46.580094');
INSERT INTO "django_migrations" VALUES (31, 'sessions', '0001_initial', '2027-01-02 10:17:46.581924');
INSERT INTO "django_migrations" VALUES (32, 'accounts', '0002_reset_link', '2027-01-02 19:53:33.321350');
INSERT INTO "django_migrations" VALUES (33, 'knowledge', '0002_tables_and_scans', '2027-01-02 19:53:33.533928');
INSERT INTO "django_migrations" VALUES (34, 'knowledge', '0003_read_refused_scans', '2027-01-02 19:53:33.571323');
INSERT INTO "django_migrations" VALUES (35, 'knowledge', '0004_translated_names', '2027-01-02 19:53:33.894344');
INSERT INTO "django_migrations" VALUES (36, 'chat', '0002_documents', '2027-01-02 19:53:33.971393');
INSERT INTO "django_migrations" VALUES (37, 'chat', '0003_reading_and_time_zone', '2027-01-02 19:53:34.047195');
INSERT INTO "django_migrations" VALUES (38, 'chat', '0004_providers_and_tools', '2027-01-02 19:53:34.121575');
INSERT INTO "django_migrations" VALUES (39, 'chat', '0005_checked_summaries', '2027-01-02 19:53:34.326967');
INSERT INTO "django_migrations" VALUES (40, 'chat', '0006_translated_names', '2027-01-02 19:53:35.875396');
INSERT INTO "django_migrations" VALUES (41, 'chat', '0007_document_names', '2027-01-02 19:53:35.885795');
INSERT INTO "django_content_type" VALUES (36, 'accounts', 'invitation');
INSERT INTO "django_content_type" VALUES (37, 'accounts', 'resetlink');
INSERT INTO "django_content_type" VALUES (38, 'chat', 'connection');
INSERT INTO "django_content_type" VALUES (39, 'chat', 'preferences');
INSERT INTO "django_content_type" VALUES (40, 'chat', 'importjob');
INSERT INTO "django_content_type" VALUES (41, 'chat', 'languagemodel');
INSERT INTO "django_content_type" VALUES (42, 'chat', 'conversation');
INSERT INTO "django_content_type" VALUES (43, 'chat', 'ledger');
INSERT INTO "django_content_type" VALUES (44, 'chat', 'fingerprint');
INSERT INTO "django_content_type" VALUES (45, 'chat', 'message');
INSERT INTO "django_content_type" VALUES (46, 'chat', 'attachment');
INSERT INTO "django_content_type" VALUES (47, 'chat', 'piece');
INSERT INTO "django_content_type" VALUES (48, 'chat', 'pin');
INSERT INTO "django_content_type" VALUES (49, 'chat', 'preamble');
INSERT INTO "django_content_type" VALUES (50, 'chat', 'summary');
INSERT INTO "django_content_type" VALUES (51, 'chat', 'compaction');
INSERT INTO "django_content_type" VALUES (52, 'chat', 'toolcall');
INSERT INTO "django_content_type" VALUES (53, 'chat', 'toolserver');
INSERT INTO "django_content_type" VALUES (54, 'chat', 'toolswitch');
INSERT INTO "django_content_type" VALUES (55, 'chat', 'uploadchunk');
INSERT INTO "django_content_type" VALUES (56, 'chat', 'summaryjob');
INSERT INTO "django_content_type" VALUES (57, 'chat', 'documentscan');
INSERT INTO "django_content_type" VALUES (58, 'chat', 'document');
INSERT INTO "django_content_type" VALUES (59, 'chat', 'version');
INSERT INTO "django_content_type" VALUES (60, 'chat', 'enclosure');
INSERT INTO "django_content_type" VALUES (61, 'chat', 'carriedsummary');
INSERT INTO "django_content_type" VALUES (62, 'chat', 'strike');
INSERT INTO "django_content_type" VALUES (63, 'knowledge', 'file');
INSERT INTO "django_content_type" VALUES (64, 'knowledge', 'blob');
INSERT INTO "django_content_type" VALUES (65, 'knowledge', 'knowledgebase');
INSERT INTO "django_content_type" VALUES (66, 'knowledge', 'passage');
INSERT INTO "django_content_type" VALUES (67, 'knowledge', 'source');
INSERT INTO "django_content_type" VALUES (68, 'knowledge', 'table');
INSERT INTO "django_content_type" VALUES (69, 'admin', 'logentry');
INSERT INTO "django_content_type" VALUES (70, 'auth', 'permission');
INSERT INTO "django_content_type" VALUES (71, 'auth', 'group');
INSERT INTO "django_content_type" VALUES (72, 'auth', 'user');
INSERT INTO "django_content_type" VALUES (73, 'contenttypes', 'contenttype');
INSERT INTO "django_content_type" VALUES (74, 'sessions', 'session');
INSERT INTO "django_content_type" VALUES (75, 'axes', 'accessattempt');
INSERT INTO "django_content_type" VALUES (76, 'axes', 'accesslog');
INSERT INTO "django_content_type" VALUES (77, 'axes', 'accessfailurelog');
INSERT INTO "django_content_type" VALUES (78, 'axes', 'accessattemptexpiration');
INSERT INTO "auth_permission" VALUES (141, 36, 'add_invitation', 'Can add invitation');
INSERT INTO "auth_permission" VALUES (142, 36, 'change_invitation', 'Can change invitation');
INSERT INTO "auth_permission" VALUES (143, 36, 'delete_invitation', 'Can delete invitation');
INSERT INTO "auth_permission" VALUES (144, 36, 'view_invitation', 'Can view invitation');
INSERT INTO "auth_permission" VALUES (145, 37, 'add_resetlink', 'Can add reset link');
INSERT INTO "auth_permission" VALUES (146, 37, 'change_resetlink', 'Can change reset link');
INSERT INTO "auth_permission" VALUES (147, 37, 'delete_resetlink', 'Can delete reset link');
INSERT INTO "auth_permission" VALUES (148, 37, 'view_resetlink', 'Can view reset link');
INSERT INTO "auth_permission" VALUES (149, 38, 'add_connection', 'Can add connection');
INSERT INTO "auth_permission" VALUES (150, 38, 'change_connection', 'Can change connection');
INSERT INTO "auth_permission" VALUES (151, 38, 'delete_connection', 'Can delete connection');
INSERT INTO "auth_permission" VALUES (152, 38, 'view_connection', 'Can view connection');
INSERT INTO "auth_permission" VALUES (153, 39, 'add_preferences', 'Can add preferences');
INSERT INTO "auth_permission" VALUES (154, 39, 'change_preferences', 'Can change preferences');
INSERT INTO "auth_permission" VALUES (155, 39, 'delete_preferences', 'Can delete preferences');
INSERT INTO "auth_permission" VALUES (156, 39, 'view_preferences', 'Can view preferences');
INSERT INTO "auth_permission" VALUES (157, 40, 'add_importjob', 'Can add import job');
INSERT INTO "auth_permission" VALUES (158, 40, 'change_importjob', 'Can change import job');
INSERT INTO "auth_permission" VALUES (159, 40, 'delete_importjob', 'Can delete import job');
INSERT INTO "auth_permission" VALUES (160, 40, 'view_importjob', 'Can view import job');
INSERT INTO "auth_permission" VALUES (161, 41, 'add_languagemodel', 'Can add language model');
INSERT INTO "auth_permission" VALUES (162, 41, 'change_languagemodel', 'Can change language model');
INSERT INTO "auth_permission" VALUES (163, 41, 'delete_languagemodel', 'Can delete language model');
INSERT INTO "auth_permission" VALUES (164, 41, 'view_languagemodel', 'Can view language model');
INSERT INTO "auth_permission" VALUES (165, 42, 'add_conversation', 'Can add conversation');
INSERT INTO "auth_permission" VALUES (166, 42, 'change_conversation', 'Can change conversation');
INSERT INTO "auth_permission" VALUES (167, 42, 'delete_conversation', 'Can delete conversation');
INSERT INTO "auth_permission" VALUES (168, 42, 'view_conversation', 'Can view conversation');
INSERT INTO "auth_permission" VALUES (169, 43, 'add_ledger', 'Can add ledger');
INSERT INTO "auth_permission" VALUES (170, 43, 'change_ledger', 'Can change ledger');
INSERT INTO "auth_permission" VALUES (171, 43, 'delete_ledger', 'Can delete ledger');
INSERT INTO "auth_permission" VALUES (172, 43, 'view_ledger', 'Can view ledger');
INSERT INTO "auth_permission" VALUES (173, 44, 'add_fingerprint', 'Can add fingerprint');
INSERT INTO "auth_permission" VALUES (174, 44, 'change_fingerprint', 'Can change fingerprint');
INSERT INTO "auth_permission" VALUES (175, 44, 'delete_fingerprint', 'Can delete fingerprint');
INSERT INTO "auth_permission" VALUES (176, 44, 'view_fingerprint', 'Can view fingerprint');
INSERT INTO "auth_permission" VALUES (177, 45, 'add_message', 'Can add message');
INSERT INTO "auth_permission" VALUES (178, 45, 'change_message', 'Can change message');
INSERT INTO "auth_permission" VALUES (179, 45, 'delete_message', 'Can delete message');
INSERT INTO "auth_permission" VALUES (180, 45, 'view_message', 'Can view message');
INSERT INTO "auth_permission" VALUES (181, 46, 'add_attachment', 'Can add attachment');
INSERT INTO "auth_permission" VALUES (182, 46, 'change_attachment', 'Can change attachment');
INSERT INTO "auth_permission" VALUES (183, 46, 'delete_attachment', 'Can delete attachment');
INSERT INTO "auth_permission" VALUES (184, 46, 'view_attachment', 'Can view attachment');
INSERT INTO "auth_permission" VALUES (185, 47, 'add_piece', 'Can add piece');
INSERT INTO "auth_permission" VALUES (186, 47, 'change_piece', 'Can change piece');
INSERT INTO "auth_permission" VALUES (187, 47, 'delete_piece', 'Can delete piece');
INSERT INTO "auth_permission" VALUES (188, 47, 'view_piece', 'Can view piece');
INSERT INTO "auth_permission" VALUES (189, 48, 'add_pin', 'Can add pin');
INSERT INTO "auth_permission" VALUES (190, 48, 'change_pin', 'Can change pin');
INSERT INTO "auth_permission" VALUES (191, 48, 'delete_pin', 'Can delete pin');
INSERT INTO "auth_permission" VALUES (192, 48, 'view_pin', 'Can view pin');
INSERT INTO "auth_permission" VALUES (193, 49, 'add_preamble', 'Can add preamble');
INSERT INTO "auth_permission" VALUES (194, 49, 'change_preamble', 'Can change preamble');
INSERT INTO "auth_permission" VALUES (195, 49, 'delete_preamble', 'Can delete preamble');
INSERT INTO "auth_permission" VALUES (196, 49, 'view_preamble', 'Can view preamble');
INSERT INTO "auth_permission" VALUES (197, 50, 'add_summary', 'Can add summary');
INSERT INTO "auth_permission" VALUES (198, 50, 'change_summary', 'Can change summary');
INSERT INTO "auth_permission" VALUES (199, 50, 'delete_summary', 'Can delete summary');
INSERT INTO "auth_permission" VALUES (200, 50, 'view_summary', 'Can view summary');
INSERT INTO "auth_permission" VALUES (201, 51, 'add_compaction', 'Can add compaction');
INSERT INTO "auth_permission" VALUES (202, 51, 'change_compaction', 'Can change compaction');
INSERT INTO "auth_permission" VALUES (203, 51, 'delete_compaction', 'Can delete compaction');
INSERT INTO "auth_permission" VALUES (204, 51, 'view_compaction', 'Can view compaction');
INSERT INTO "auth_permission" VALUES (205, 52, 'add_toolcall', 'Can add tool call');
INSERT INTO "auth_permission" VALUES (206, 52, 'change_toolcall', 'Can change tool call');
INSERT INTO "auth_permission" VALUES (207, 52, 'delete_toolcall', 'Can delete tool call');
INSERT INTO "auth_permission" VALUES (208, 52, 'view_toolcall', 'Can view tool call');
INSERT INTO "auth_permission" VALUES (209, 53, 'add_toolserver', 'Can add tool server');
INSERT INTO "auth_permission" VALUES (210, 53, 'change_toolserver', 'Can change tool server');
INSERT INTO "auth_permission" VALUES (211, 53, 'delete_toolserver', 'Can delete tool server');
INSERT INTO "auth_permission" VALUES (212, 53, 'view_toolserver', 'Can view tool server');
INSERT INTO "auth_permission" VALUES (213, 54, 'add_toolswitch', 'Can add tool switch');
INSERT INTO "auth_permission" VALUES (214, 54, 'change_toolswitch', 'Can change tool switch');
INSERT INTO "auth_permission" VALUES (215, 54, 'delete_toolswitch', 'Can delete tool switch');
INSERT INTO "auth_permission" VALUES (216, 54, 'view_toolswitch', 'Can view tool switch');
INSERT INTO "auth_permission" VALUES (217, 55, 'add_uploadchunk', 'Can add upload chunk');
INSERT INTO "auth_permission" VALUES (218, 55, 'change_uploadchunk', 'Can change upload chunk');
INSERT INTO "auth_permission" VALUES (219, 55, 'delete_uploadchunk', 'Can delete upload chunk');
INSERT INTO "auth_permission" VALUES (220, 55, 'view_uploadchunk', 'Can view upload chunk');
INSERT INTO "auth_permission" VALUES (221, 56, 'add_summaryjob', 'Can add summary job');
INSERT INTO "auth_permission" VALUES (222, 56, 'change_summaryjob', 'Can change summary job');
INSERT INTO "auth_permission" VALUES (223, 56, 'delete_summaryjob', 'Can delete summary job');
INSERT INTO "auth_permission" VALUES (224, 56, 'view_summaryjob', 'Can view summary job');
INSERT INTO "auth_permission" VALUES (225, 57, 'add_documentscan', 'Can add document scan');
INSERT INTO "auth_permission" VALUES (226, 57, 'change_documentscan', 'Can change document scan');
INSERT INTO "auth_permission" VALUES (227, 57, 'delete_documentscan', 'Can delete document scan');
INSERT INTO "auth_permission" VALUES (228, 57, 'view_documentscan', 'Can view document scan');
INSERT INTO "auth_permission" VALUES (229, 58, 'add_document', 'Can add document');
INSERT INTO "auth_permission" VALUES (230, 58, 'change_document', 'Can change document');
INSERT INTO "auth_permission" VALUES (231, 58, 'delete_document', 'Can delete document');
INSERT INTO "auth_permission" VALUES (232, 58, 'view_document', 'Can view document');
INSERT INTO "auth_permission" VALUES (233, 59, 'add_version', 'Can add version');
INSERT INTO "auth_permission" VALUES (234, 59, 'change_version', 'Can change version');
INSERT INTO "auth_permission" VALUES (235, 59, 'delete_version', 'Can delete version');
INSERT INTO "auth_permission" VALUES (236, 59, 'view_version', 'Can view version');
INSERT INTO "auth_permission" VALUES (237, 60, 'add_enclosure', 'Can add enclosure');
INSERT INTO "auth_permission" VALUES (238, 60, 'change_enclosure', 'Can change enclosure');
INSERT INTO "auth_permission" VALUES (239, 60, 'delete_enclosure', 'Can delete enclosure');
INSERT INTO "auth_permission" VALUES (240, 60, 'view_enclosure', 'Can view enclosure');
INSERT INTO "auth_permission" VALUES (241, 61, 'add_carriedsummary', 'Can add carried summary');
INSERT INTO "auth_permission" VALUES (242, 61, 'change_carriedsummary', 'Can change carried summary');
INSERT INTO "auth_permission" VALUES (243, 61, 'delete_carriedsummary', 'Can delete carried summary');
INSERT INTO "auth_permission" VALUES (244, 61, 'view_carriedsummary', 'Can view carried summary');
INSERT INTO "auth_permission" VALUES (245, 62, 'add_strike', 'Can add strike');
INSERT INTO "auth_permission" VALUES (246, 62, 'change_strike', 'Can change strike');
INSERT INTO "auth_permission" VALUES (247, 62, 'delete_strike', 'Can delete strike');
INSERT INTO "auth_permission" VALUES (248, 62, 'view_strike', 'Can view strike');
INSERT INTO "auth_permission" VALUES (249, 63, 'add_file', 'Can add file');
INSERT INTO "auth_permission" VALUES (250, 63, 'change_file', 'Can change file');
INSERT INTO "auth_permission" VALUES (251, 63, 'delete_file', 'Can delete file');
INSERT INTO "auth_permission" VALUES (252, 63, 'view_file', 'Can view file');
INSERT INTO "auth_permission" VALUES (253, 64, 'add_blob', 'Can add blob');
INSERT INTO "auth_permission" VALUES (254, 64, 'change_blob', 'Can change blob');
INSERT INTO "auth_permission" VALUES (255, 64, 'delete_blob', 'Can delete blob');
INSERT INTO "auth_permission" VALUES (256, 64, 'view_blob', 'Can view blob');
INSERT INTO "auth_permission" VALUES (257, 65, 'add_knowledgebase', 'Can add knowledge base');
INSERT INTO "auth_permission" VALUES (258, 65, 'change_knowledgebase', 'Can change knowledge base');
INSERT INTO "auth_permission" VALUES (259, 65, 'delete_knowledgebase', 'Can delete knowledge base');
INSERT INTO "auth_permission" VALUES (260, 65, 'view_knowledgebase', 'Can view knowledge base');
INSERT INTO "auth_permission" VALUES (261, 66, 'add_passage', 'Can add passage');
INSERT INTO "auth_permission" VALUES (262, 66, 'change_passage', 'Can change passage');
INSERT INTO "auth_permission" VALUES (263, 66, 'delete_passage', 'Can delete passage');
INSERT INTO "auth_permission" VALUES (264, 66, 'view_passage', 'Can view passage');
INSERT INTO "auth_permission" VALUES (265, 67, 'add_source', 'Can add source');
INSERT INTO "auth_permission" VALUES (266, 67, 'change_source', 'Can change source');
INSERT INTO "auth_permission" VALUES (267, 67, 'delete_source', 'Can delete source');
INSERT INTO "auth_permission" VALUES (268, 67, 'view_source', 'Can view source');
INSERT INTO "auth_permission" VALUES (269, 68, 'add_table', 'Can add table');
INSERT INTO "auth_permission" VALUES (270, 68, 'change_table', 'Can change table');
INSERT INTO "auth_permission" VALUES (271, 68, 'delete_table', 'Can delete table');
INSERT INTO "auth_permission" VALUES (272, 68, 'view_table', 'Can view table');
INSERT INTO "auth_permission" VALUES (273, 69, 'add_logentry', 'Can add log entry');
INSERT INTO "auth_permission" VALUES (274, 69, 'change_logentry', 'Can change log entry');
INSERT INTO "auth_permission" VALUES (275, 69, 'delete_logentry', 'Can delete log entry');
INSERT INTO "auth_permission" VALUES (276, 69, 'view_logentry', 'Can view log entry');
INSERT INTO "auth_permission" VALUES (277, 70, 'add_permission', 'Can add permission');
INSERT INTO "auth_permission" VALUES (278, 70, 'change_permission', 'Can change permission');
INSERT INTO "auth_permission" VALUES (279, 70, 'delete_permission', 'Can delete permission');
INSERT INTO "auth_permission" VALUES (280, 70, 'view_permission', 'Can view permission');
INSERT INTO "auth_permission" VALUES (281, 71, 'add_group', 'Can add group');
INSERT INTO "auth_permission" VALUES (282, 71, 'change_group', 'Can change group');
INSERT INTO "auth_permission" VALUES (283, 71, 'delete_group', 'Can delete group');
INSERT INTO "auth_permission" VALUES (284, 71, 'view_group', 'Can view group');
INSERT INTO "auth_permission" VALUES (285, 72, 'add_user', 'Can add user');
INSERT INTO "auth_permission" VALUES (286, 72, 'change_user', 'Can change user');
INSERT INTO "auth_permission" VALUES (287, 72, 'delete_user', 'Can delete user');
INSERT INTO "auth_permission" VALUES (288, 72, 'view_user', 'Can view user');
INSERT INTO "auth_permission" VALUES (289, 73, 'add_contenttype', 'Can add content type');
INSERT INTO "auth_permission" VALUES (290, 73, 'change_contenttype', 'Can change content type');
INSERT INTO "auth_permission" VALUES (291, 73, 'delete_contenttype', 'Can delete content type');
INSERT INTO "auth_permission" VALUES (292, 73, 'view_contenttype', 'Can view content type');
INSERT INTO "auth_permission" VALUES (293, 74, 'add_session', 'Can add session');
INSERT INTO "auth_permission" VALUES (294, 74, 'change_session', 'Can change session');
INSERT INTO "auth_permission" VALUES (295, 74, 'delete_session', 'Can delete session');
INSERT INTO "auth_permission" VALUES (296, 74, 'view_session', 'Can view session');
INSERT INTO "auth_permission" VALUES (297, 75, 'add_accessattempt', 'Can add access attempt');
INSERT INTO "auth_permission" VALUES (298, 75, 'change_accessattempt', 'Can change access attempt');
INSERT INTO "auth_permission" VALUES (299, 75, 'delete_accessattempt', 'Can delete access attempt');
INSERT INTO "auth_permission" VALUES (300, 75, 'view_accessattempt', 'Can view access attempt');
INSERT INTO "auth_permission" VALUES (301, 76, 'add_accesslog', 'Can add access log');
INSERT INTO "auth_permission" VALUES (302, 76, 'change_accesslog', 'Can change access log');
INSERT INTO "auth_permission" VALUES (303, 76, 'delete_accesslog', 'Can delete access log');
INSERT INTO "auth_permission" VALUES (304, 76, 'view_accesslog', 'Can view access log');
INSERT INTO "auth_permission" VALUES (305, 77, 'add_accessfailurelog', 'Can add access failure');
INSERT INTO "auth_permission" VALUES (306, 77, 'change_accessfailurelog', 'Can change access failure');
INSERT INTO "auth_permission" VALUES (307, 77, 'delete_accessfailurelog', 'Can delete access failure');
INSERT INTO "auth_permission" VALUES (308, 77, 'view_accessfailurelog', 'Can view access failure');
INSERT INTO "auth_permission" VALUES (309, 78, 'add_accessattemptexpiration', 'Can add access attempt expiration');
INSERT INTO "auth_permission" VALUES (310, 78, 'change_accessattemptexpiration', 'Can change access attempt expiration');
INSERT INTO "auth_permission" VALUES (311, 78, 'delete_accessattemptexpiration', 'Can delete access attempt expiration');
INSERT INTO "auth_permission" VALUES (312, 78, 'view_accessattemptexpiration', 'Can view access attempt expiration');
INSERT INTO "auth_user" VALUES (1, '!', NULL, 1, 'owner', '', '', 1, 1, '2027-01-02 10:17:46.607924', '');
INSERT INTO "knowledge_knowledgebase" VALUES (1, '25e12196679d4c7b864e939becfd2ab3', 11, 0, '', 9, 15, 1);
INSERT INTO "knowledge_knowledgebase" VALUES (2, '5ce9c54571034344ad36ff8787065a3a', 40, 0, '', 37, 21, 1);
INSERT INTO "knowledge_passage" VALUES (1, 1, 0, 739983, 0, 48, 14, X'3FA88F1B16FFFDA09A33640DB72B5D4598871BB1289763E7', NULL, 1, NULL);
INSERT INTO "knowledge_passage" VALUES (2, 2, 1, 739983, 0, 205, 51, X'674157986E76CC1AF1866C7A2CD06EE9318508CB4432116BD5846180924768451CD00201747F3AF2357162571DC71C8B3866AF422F858CB291C16EF146F8BE9E83252A8FCA1FD91E34B323047B6EDD377D66C1904E111E70BFE0B3B09B519F72', NULL, 1, NULL);
INSERT INTO "knowledge_passage" VALUES (3, 3, 2, 739983, 0, 32, 8, X'446CF4E6FB2617435595BFD6B6B66A10', NULL, 1, NULL);
INSERT INTO "knowledge_passage" VALUES (4, 4, 3, 739983, 0, 202, 58, X'7B6EDD379B8ED26DDD3AB522761BD401F52C680E0DBED51A0192BC25761BD401DA1433FB6F463826761BD4018B23424026B31CEE761BD401F7E0FB8F3866AF4240B6B2B00A560D304432116B4B4DC39C446CF4E69029A0E53E3B0728EB041C39A578AE3DDDD03AAC5595BFD6BE6BF122C4230F93F7513DED', NULL, 1, NULL);
INSERT INTO "knowledge_passage" VALUES (6, 6, 5, 739983, 0, 11, 3, X'B5EE901D', NULL, 1, NULL);
INSERT INTO "knowledge_passage" VALUES (7, 7, 6, 739983, 0, 24, 8, X'68A9973B3866AF42', NULL, 1, NULL);
INSERT INTO "knowledge_passage" VALUES (8, 8, 7, 739983, 0, 14, 4, X'4E111E70', NULL, 1, NULL);
INSERT INTO "knowledge_passage" VALUES (9, 0, 0, 0, 0, 54, 19, X'36F87E24761BD4014432116BF52C680E0192BC25761BD401DA1433FBEA507723761BD4018B234240E1255DA1761BD401F7E0FB8F289763E7455F371CF6B414D1B7EFDC83B7EFDC83', NULL, 1, 1);
INSERT INTO "knowledge_passage" VALUES (10, 0, 0, 0, 0, 20, 8, X'4432116BF52C680E0DBED51AD307209EE5D45D3FD922C8CA455F371CF6B414D1B7EFDC83B7EFDC83', NULL, 1, 2);
INSERT INTO "knowledge_passage" VALUES (11, 9, 7, 739983, 0, 14, 4, X'6D89A11BD422C7A6', NULL, 1, NULL);
INSERT INTO "knowledge_passage" VALUES (12, 10, 0, 739983, 0, 45, 12, X'10A2251AE48CE0E1970FDA117BF7F2735201642D2B1582BF', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (13, 11, 1, 739983, 0, 11, 3, X'B5EE901D', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (14, 12, 2, 739983, 0, 18, 5, X'C4230F937CF2528B', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (15, 13, 3, 739983, 0, 400, 110, X'98871BB10C2356BE91A23F47B8B8D4A41DCE4E9D5752A4081DCE4E9D22ED079E09A78764B7EFDC8361E1C40C674157980C2356BE638DB5C30F8B540BA48370A40F8B540B6401FE7B0D3E26EB0F3F9EA7DBF630844598946F955EA5C9DBF630840FE54DF5DBF630845752A4089EDD8C140D3E26EB61E1C40C046128C20C2356BE0F3F9EA78922769D0C2356BEA9AB908A82FF9DD30C2356BE0C2356BEB7EFDC83067E235E64CD28BF667CD615046128C2674157980C2356BE638DB5C322ED079E2DDA7166B7EFDC83C0A476509A9C685B94168C42', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (16, 14, 4, 739983, 0, 18, 5, X'C4230F937CF2528B', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (17, 15, 5, 739983, 0, 400, 110, X'98871BB10C2356BE91A23F47B8B8D4A41DCE4E9D5752A4081DCE4E9D22ED079E09A787640DBED51A61E1C40C674157980C2356BE638DB5C30F8B540BA48370A40F8B540B6401FE7B0D3E26EB0F3F9EA7DBF630844598946F955EA5C9DBF630840FE54DF5DBF630845752A4089EDD8C140D3E26EB61E1C40C046128C20C2356BE0F3F9EA78922769D0C2356BEA9AB908A82FF9DD30C2356BE0C2356BEB7EFDC83067E235E64CD28BF667CD615046128C2674157980C2356BE638DB5C322ED079E2DDA7166B7EFDC83C0A476509A9C685B94168C42', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (18, 0, 0, 0, 0, 36, 18, X'A73D6776B5644996C2302ADC07444E42E5E031C5E92761B163476B93A01446B8A71BEDF75752A408966DC39F', NULL, 2, 3);
INSERT INTO "knowledge_passage" VALUES (19, 16, 6, 739983, 0, 18, 5, X'98871BB1B5644996', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (20, 17, 7, 739983, 0, 6, 3, X'14FABDCF', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (21, 18, 8, 739983, 0, 284, 49, X'4E49F7B6381BB6F34D8C065017859229F5950C746314A09CBCA47BC0F5950C74A4B49556446CF4E6070DCA1F4D8C0650F57B8FBD481D81F177253AB4178592294CA560D52FDE39BE78373EEF78373EEF446CF4E677253AB47DE79778A7777F81A48370A40B48F0CBEB82BB982B67E3F5A846471D77253AB404CEA41FEB82BB982FDE39BEA48370A4F57B8FBD7DE79778A4B49556DDF9E48B0B48F0CB70443468', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (22, 19, 9, 739983, 0, 279, 48, X'254ADDDA381BB6F3A7777F81446CF4E62FDE39BEA7777F81A4B49556770CBAA204CEA41F2FDE39BE0B48F0CB1785922904CEA41F693EA505F57B8FBDDDF9E48B9A9C685B4CA560D5481D81F1A4B49556070DCA1F6314A09C446CF4E62F7BB3832F7BB3839A9C685BA48370A44CA560D54CA560D53B6A8667A48370A4481D81F1AAD6299DF57B8FBD4CA560D52FDE39BE111C4C76AAD6299D', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (23, 20, 10, 739983, 0, 281, 48, X'4E49F7B6AE2BB184A7777F81446CF4E62FDE39BEA7777F81A4B49556770CBAA204CEA41F2FDE39BE0B48F0CB1785922904CEA41F693EA505F57B8FBDDDF9E48B9A9C685B4CA560D5481D81F1A4B49556070DCA1F6314A09C446CF4E62F7BB3832F7BB3839A9C685BA48370A44CA560D54CA560D53B6A8667A48370A4481D81F1AAD6299DF57B8FBD4CA560D52FDE39BE111C4C76AAD6299D', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (24, 21, 11, 739983, 0, 273, 48, X'254ADDDAAE2BB184446CF4E678373EEF04CEA41F693EA5059A9C685B04CEA41F070DCA1F61137D72070DCA1F481D81F1446CF4E69CF4B6C5F5950C74F57B8FBD77253AB4F57B8FBD78373EEF693EA505446CF4E6111C4C767044346861087693EB82BB98446CF4E6446CF4E6CB85AC6BEB82BB984CA560D5481D81F1AAD6299D2B67E3F54CA560D5D011A7712FDE39BEA4B49556EA18093C', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (25, 22, 12, 739983, 0, 275, 48, X'4E49F7B6147AB81D446CF4E678373EEF04CEA41F693EA5059A9C685B04CEA41F070DCA1F61137D72070DCA1F481D81F1446CF4E69CF4B6C5F5950C74F57B8FBD77253AB4F57B8FBD78373EEF693EA505446CF4E6111C4C767044346861087693EB82BB98446CF4E6446CF4E6CB85AC6BEB82BB984CA560D5481D81F1AAD6299D2B67E3F54CA560D5D011A7712FDE39BEA4B49556EA18093C', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (26, 23, 13, 739983, 0, 281, 48, X'254ADDDA147AB81D610876936314A09CBCA47BC0EA18093CD011A771BCA47BC0A846471D770CBAA27203B39ABCA47BC0EB82BB987203B39A78373EEF2F7BB3834D8C06502FDE39BEDDF9E48BF5950C743B6A8667770CBAA2A48370A4481D81F12F7BB383178592297DE7977878373EEF77253AB4DDF9E48B61137D72F57B8FBDBCA47BC0BCA47BC04CA560D57203B39A7DE797782B67E3F5', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (27, 24, 14, 739983, 0, 283, 48, X'4E49F7B6824ABF6A610876936314A09CBCA47BC0EA18093CD011A771BCA47BC0A846471D770CBAA27203B39ABCA47BC0EB82BB987203B39A78373EEF2F7BB3834D8C06502FDE39BEDDF9E48BF5950C743B6A8667770CBAA2A48370A4481D81F12F7BB383178592297DE7977878373EEF77253AB4DDF9E48B61137D72F57B8FBDBCA47BC0BCA47BC04CA560D57203B39A7DE797782B67E3F5', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (28, 25, 15, 739983, 0, 286, 48, X'254ADDDA824ABF6A4D8C0650AAD6299D2F7BB383111C4C76EB82BB98693EA5053B6A86674CA560D5CB85AC6BCB85AC6BA846471D77253AB470443468EB82BB984D8C06509A9C685B693EA505F5950C740B48F0CB61137D7217859229693EA5053B6A8667BCA47BC061137D7261087693111C4C76A846471D0B48F0CBDDF9E48B2F7BB383BCA47BC02FDE39BEA846471D77253AB42FDE39BE', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (29, 26, 16, 739983, 0, 288, 48, X'4E49F7B6135700FA4D8C0650AAD6299D2F7BB383111C4C76EB82BB98693EA5053B6A86674CA560D5CB85AC6BCB85AC6BA846471D77253AB470443468EB82BB984D8C06509A9C685B693EA505F5950C740B48F0CB61137D7217859229693EA5053B6A8667BCA47BC061137D7261087693111C4C76A846471D0B48F0CBDDF9E48B2F7BB383BCA47BC02FDE39BEA846471D77253AB42FDE39BE', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (30, 27, 17, 739983, 0, 287, 48, X'254ADDDA135700FACB85AC6B61137D722F7BB383A48370A49A9C685BA846471D0B48F0CBEB82BB98F57B8FBD770CBAA261137D72111C4C76CB85AC6B9CF4B6C56314A09C4D8C065017859229A846471DA4B495562B67E3F5070DCA1F61137D72A7777F8117859229481D81F19CF4B6C57203B39AEB82BB98693EA5054CA560D5481D81F178373EEF4CA560D50B48F0CB0B48F0CBBCA47BC061137D72A846471D', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (31, 28, 18, 739983, 0, 289, 48, X'4E49F7B68567078DCB85AC6B61137D722F7BB383A48370A49A9C685BA846471D0B48F0CBEB82BB98F57B8FBD770CBAA261137D72111C4C76CB85AC6B9CF4B6C56314A09C4D8C065017859229A846471DA4B495562B67E3F5070DCA1F61137D72A7777F8117859229481D81F19CF4B6C57203B39AEB82BB98693EA5054CA560D5481D81F178373EEF4CA560D50B48F0CB0B48F0CBBCA47BC061137D72A846471D', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (32, 29, 19, 739983, 0, 279, 48, X'254ADDDA8567078DDDF9E48B7203B39ADDF9E48B4CA560D578373EEF78373EEF6314A09CEA18093C61087693693EA505AAD6299D3B6A8667770CBAA2A48370A42B67E3F561137D72481D81F1CB85AC6B111C4C762F7BB383070DCA1F3B6A8667AAD6299D770CBAA29A9C685B2F7BB3832FDE39BE7DE7977861137D720B48F0CB7DE79778F57B8FBD7203B39ABCA47BC0DDF9E48B70443468', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (33, 30, 20, 739983, 0, 282, 48, X'4E49F7B6E1255DA1DDF9E48B7203B39ADDF9E48B4CA560D578373EEF78373EEF6314A09CEA18093C61087693693EA505AAD6299D3B6A8667770CBAA2A48370A42B67E3F561137D72481D81F1CB85AC6B111C4C762F7BB383070DCA1F3B6A8667AAD6299D770CBAA29A9C685B2F7BB3832FDE39BE7DE7977861137D720B48F0CB7DE79778F57B8FBD7203B39ABCA47BC0DDF9E48B70443468', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (34, 31, 21, 739983, 0, 270, 49, X'254ADDDAE1255DA1CB85AC6BF57B8FBDA4B4955604CEA41FA846471D2B67E3F577253AB4A846471D446CF4E6EB82BB987DE79778EB82BB9878373EEF111C4C76770CBAA23B6A8667AAD6299D6314A09C9A9C685BEA18093CBCA47BC077253AB44D8C0650770CBAA204CEA41FCB85AC6B70443468EA18093CA846471DCB85AC6B481D81F13B6A86673B6A8667704434689CF4B6C5', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (35, 32, 22, 739983, 0, 272, 49, X'4E49F7B677155AD6CB85AC6BF57B8FBDA4B4955604CEA41FA846471D2B67E3F577253AB4A846471D446CF4E6EB82BB987DE79778EB82BB9878373EEF111C4C76770CBAA23B6A8667AAD6299D6314A09C9A9C685BEA18093CBCA47BC077253AB44D8C0650770CBAA204CEA41FCB85AC6B70443468EA18093CA846471DCB85AC6B481D81F13B6A86673B6A8667704434689CF4B6C5', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (36, 33, 23, 739983, 0, 284, 48, X'254ADDDA77155AD604CEA41F2F7BB3839A9C685B61137D72481D81F178373EEF111C4C762B67E3F5F57B8FBD2F7BB383CB85AC6B6314A09CA4B49556BCA47BC078373EEFEB82BB98111C4C7661087693F5950C74704434689A9C685BBCA47BC0A4B49556A846471DEB82BB983B6A86672FDE39BE178592297203B39A2F7BB3837DE797786314A09C111C4C76BCA47BC077253AB478373EEF', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (37, 34, 24, 739983, 0, 28, 9, X'4DC911991F1271EAE48CE0E1', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (38, 35, 25, 739983, 0, 6, 3, X'14FABDCF', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (39, 36, 26, 739983, 0, 7, 2, X'', NULL, 2, NULL);
INSERT INTO "knowledge_passage" VALUES (40, 37, 27, 739983, 0, 6, 3, X'14FABDCF', NULL, 2, NULL);
INSERT INTO "knowledge_source" VALUES (1, 1768160464, 'the hall oven reaches 240 c here is my recipe', 1);
INSERT INTO "knowledge_source" VALUES (2, 1918319323, 'i ll read it that makes one dense loaf rye has little gluten so stir the dough rather than knead and bake in a tin let rise until top cracks which takes about four hours warm room', 1);
INSERT INTO "knowledge_source" VALUES (3, 1665401685, 'we need six loaves for saturday', 1);
INSERT INTO "knowledge_source" VALUES (4, 2046711560, 'take 3 000 g of flour 2 400 water 600 starter and 60 salt bake on friday since rye bread needs a day to settle before it can be sliced wrap the loaves in cloth once they have cooled', 1);
INSERT INTO "knowledge_source" VALUES (6, 861846136, 'understood', 1);
INSERT INTO "knowledge_source" VALUES (7, 1491632750, 'how long do they bake', 1);
INSERT INTO "knowledge_source" VALUES (8, 1388601262, 'about an hour', 1);
INSERT INTO "knowledge_source" VALUES (5, 0, '', 1);
INSERT INTO "knowledge_source" VALUES (9, 3274578318, 'sixty minutes', 1);
INSERT INTO "knowledge_source" VALUES (10, 2678610669, 'never sail at night the budget is 900 euros', 2);
INSERT INTO "knowledge_source" VALUES (11, 861846136, 'understood', 2);
INSERT INTO "knowledge_source" VALUES (12, 2041267155, 'once more please', 2);
INSERT INTO "knowledge_source" VALUES (13, 164072374, 'here is tides py python import csv sys revision 1 def read read_tides path with open newline as handle return row time float height for in dictreader highest max key lambda tide if name main print argv run it on the harbour s export', 2);
INSERT INTO "knowledge_source" VALUES (14, 2041267155, 'once more please', 2);
INSERT INTO "knowledge_source" VALUES (15, 3741189175, 'here is tides py python import csv sys revision 2 def read read_tides path with open newline as handle return row time float height for in dictreader highest max key lambda tide 1 if name main print argv run it on the harbour s export', 2);
INSERT INTO "knowledge_source" VALUES (16, 543981117, 'here are the fees', 2);
INSERT INTO "knowledge_source" VALUES (17, 3908351823, 'noted', 2);
INSERT INTO "knowledge_source" VALUES (18, 3039806303, 'question 4 compass lantern signal cellar ledger quiet needs holds copper saddle meadow invoice early moves kettle the beside opens keeps orchard river with winter engine window follows', 2);
INSERT INTO "knowledge_source" VALUES (19, 112246777, 'answer 4 the beside needs early quiet ferry engine a keeps lantern granite copper window harbour invoice saddle holds cellar timetable opens heavy narrow with near', 2);
INSERT INTO "knowledge_source" VALUES (20, 3507169655, 'question 5 the beside needs early quiet ferry engine a keeps lantern granite copper window harbour invoice saddle holds cellar timetable opens heavy narrow with near', 2);
INSERT INTO "knowledge_source" VALUES (21, 3256454583, 'answer 5 needs moves engine granite harbour with holds pepper saddle under signal copper meadow near follows archive orchard market invoice a narrow river bridge early quiet garden', 2);
INSERT INTO "knowledge_source" VALUES (22, 3760699662, 'question 6 needs moves engine granite harbour with holds pepper saddle under signal copper meadow near follows archive orchard market invoice a narrow river bridge early quiet garden', 2);
INSERT INTO "knowledge_source" VALUES (23, 771418119, 'answer 6 archive cellar a ledger garden bridge winter ferry canvas orchard moves timetable compass the early window signal heavy opens saddle lantern kettle meadow pepper copper invoice with river', 2);
INSERT INTO "knowledge_source" VALUES (24, 2442574856, 'question 7 archive cellar a ledger garden bridge winter ferry canvas orchard moves timetable compass the early window signal heavy opens saddle lantern kettle meadow pepper copper invoice with river', 2);
INSERT INTO "knowledge_source" VALUES (25, 2068366559, 'answer 7 compass narrow timetable near orchard granite heavy invoice a market winter meadow follows harbour signal keeps pepper lantern ledger the with archive window early', 2);
INSERT INTO "knowledge_source" VALUES (26, 2777117040, 'question 8 compass narrow timetable near orchard granite heavy invoice a market winter meadow follows harbour signal keeps pepper lantern ledger the with archive window early', 2);
INSERT INTO "knowledge_source" VALUES (27, 3596238343, 'answer 8 market pepper timetable opens harbour winter keeps orchard copper the ferry near under cellar compass lantern quiet river holds beside saddle with canvas granite invoice moves ledger', 2);
INSERT INTO "knowledge_source" VALUES (28, 1462479382, 'question 9 market pepper timetable opens harbour winter keeps orchard copper the ferry near under cellar compass lantern quiet river holds beside saddle with canvas granite invoice moves ledger', 2);
INSERT INTO "knowledge_source" VALUES (29, 1396872341, 'answer 9 window canvas invoice moves a cellar garden archive granite narrow heavy ferry opens river pepper saddle with market near timetable holds the harbour early kettle keeps copper ledger follows', 2);
INSERT INTO "knowledge_source" VALUES (30, 2713927459, 'question 10 window canvas invoice moves a cellar garden archive granite narrow heavy ferry opens river pepper saddle with market near timetable holds the harbour early kettle keeps copper ledger follows', 2);
INSERT INTO "knowledge_source" VALUES (31, 2608331782, 'answer 10 market copper quiet engine winter river meadow the needs orchard kettle moves near ferry heavy narrow a cellar harbour garden ledger compass follows with saddle under', 2);
INSERT INTO "knowledge_source" VALUES (32, 2404349093, 'question 11 market copper quiet engine winter river meadow the needs orchard kettle moves near ferry heavy narrow a cellar harbour garden ledger compass follows with saddle under', 2);
INSERT INTO "knowledge_source" VALUES (33, 130576074, 'answer 11 engine a with timetable harbour pepper saddle moves near river copper market cellar quiet ledger orchard archive signal follows winter heavy early lantern canvas kettle the meadow', 2);
INSERT INTO "knowledge_source" VALUES (34, 2377322871, 'remind me when may we sail', 2);
INSERT INTO "knowledge_source" VALUES (35, 3908351823, 'noted', 2);
INSERT INTO "knowledge_source" VALUES (36, 3707985802, 'thanks', 2);
INSERT INTO "knowledge_source" VALUES (37, 3908351823, 'noted', 2);
DELETE FROM "knowledge_words_data";
INSERT INTO "knowledge_words_data" VALUES (1, X'258523');
INSERT INTO "knowledge_words_data" VALUES (10, X'0000000002070900070401010101010201010301010501010601010701010000');
INSERT INTO "knowledge_words_data" VALUES (137438953473, X'0000004E04303930300A010261740A01066275646765740A01056575726F730A010269730A01056E657665720A0204696768740A01047361696C0A01037468650A010A756E64657273746F6F640B04060509080508070706');
INSERT INTO "knowledge_words_data" VALUES (274877906945, X'000001640230310D020101320F0104617267760D020201730D0201036373760D0201036465660D0202096963747265616465720D0201066578706F72740D020105666C6F61740D0202026F720D02010668616E646C650D02030572626F75720D02020565696768740D02030272650D0202066967686573740D02010269660D0202056D706F72740D0202016E0D020201730D020201740D0201036B65790D0201066C616D6264610D0201046D61696E0D020301780D0202036F72650C0201046E616D650D02020665776C696E650D0201026F6E0D02030263650C02020370656E0D020104706174680D0202056C656173650C02020472696E740D020201790D02030474686F6E0D020104726561640D0205065F74696465730D0203047475726E0D020306766973696F6E0D0202026F770D020202756E0D020101730D02020279730D0201037468650D0202036964650D020501730D0203026D650D020104776974680D02040504080507070D0A09060A0909060A0609050505070A080507080A0606070809080508080A080A0606050607070506');
INSERT INTO "knowledge_words_data" VALUES (412316860417, X'00000026043061726510010466656573100104686572651001056E6F746564110103746865100406070708');
INSERT INTO "knowledge_words_data" VALUES (549755813889, X'0000021D0430303030040101320402023430010101330401033430300401023630040301300401016102020204626F7574020602016E080301640202010462616B65020203020165040304666F72650402047265616404010163010202616E0402046C6F74680402056F6F6C65640402057261636B73020103646179040204656E73650202016F070303756768020105666C6F75720402026F7203030275720202057269646179040101670402056C7574656E02010468616C6C0103017302030276650402036572650102036F75720805017302030177070101690202016E020202017301020174020201056B6E6561640201036C65740202056974746C650202016C0202036F6166020403766573030103026E670701056D616B6573020206696E75746573090201790101046E656564030501730401026F660402016E04030263650403016502020376656E01010672617468657202020665616368657301040164020304636970650102036973650202036F6F6D02020279650202010473616C740403067475726461790302056574746C65040204696E63650403017803040274790902056C696365640402016F020206746172746572040302697202010474616B650405017302020368616E020401740203016501010204017904030202696E0202016F0403017002010A756E64657273746F6F6406030374696C0201047761726D020303746572040201650302046869636802020372617004040604050406050405080405090407070405070808060704060805050804080704050606040404050405080608040607050809040704050405040609090407060606070908070405080409050704060406050504040D0607060407');
INSERT INTO "knowledge_words_data" VALUES (687194767361, X'00000312033031301E01020131200101013412010101351401010136160101013718010101381A010101391C010101611301010101010101030101010102056E7377657213020202020202020206726368697665150101010101030103010662657369646512010107010205726964676515010101010663616E766173170103010101030205656C6C617212010103010301010101010102066F6D70617373120501010101010301030470706572120101010101010301010101010101056561726C7912010101010101010103010302056E67696E651201010101090101010566657272791301030103010101010102066F6C6C6F777312030103010301010101010667617264656E1501010105010101020672616E697465130101010301010101010107686172626F757213010101030101010101010101020465617679130103010101030101010102046F6C64731201010101050101010107696E766F6963651201010101010101010101010101056B65657073120101050101010101030474746C65120501050101010101076C616E7465726E120101030101010101050205656467657212050101010101010101010101066D61726B6574150103010101010101010102056561646F771203010101010105010102046F76657312030101010301010101010101066E6172726F771301010103010301010102036561721301010103010101010101010103036564731201010101090101056F70656E7312010103010301010102067263686172641203010101010101010301010106706570706572150101010101010101010301087175657374696F6E1202020202020202030369657412010101010501030101010572697665721203010101030101010101010106736164646C651201010101010103010101010101020569676E616C1203010101010107010374686512010103010101010101010101010208696D657461626C6513010301010101010101030105756E646572150105010301010677696E646F771201010301010103010403746572120501010101010301010302746812010101010101010101010101010101040605050505050505100F110D0B0F131114130F1112101216110F16100E131313111212120C101413120F13160F13150D110F');
INSERT INTO "knowledge_words_data" VALUES (824633720833, X'0000003104306D6179220201652201056E6F74656423010672656D696E642201047361696C220102776522020368656E2204060408090705');
INSERT INTO "knowledge_words_data" VALUES (962072674305, X'0000001506306E6F7465642501067468616E6B73240408');
DELETE FROM "knowledge_words_idx";
INSERT INTO "knowledge_words_idx" VALUES (1, X'', 2);
INSERT INTO "knowledge_words_idx" VALUES (2, X'', 2);
INSERT INTO "knowledge_words_idx" VALUES (3, X'', 2);
INSERT INTO "knowledge_words_idx" VALUES (4, X'', 2);
INSERT INTO "knowledge_words_idx" VALUES (5, X'', 2);
INSERT INTO "knowledge_words_idx" VALUES (6, X'', 2);
INSERT INTO "knowledge_words_idx" VALUES (7, X'', 2);
DELETE FROM "knowledge_words_config";
INSERT INTO "knowledge_words_config" VALUES ('version', 4);
INSERT INTO "chat_ledger" VALUES (1, 8, '{"e4b65f0e7e4a9aa6": 1, "9deca0b8190e6972": 2, "919bb926fcfedf8a": 3, "12819a99e6a216b3": 4, "3b4d66400da8dc11": 5, "3051d8ea629d9db2": 6, "c60f4395748ae74c": 7, "1066615fc0a25c1d": 8, "195d7afbcba19238": 1, "ce41eba3fe9cc187": 2}', 'd9fb3fcea63e4930989492afcc3adb52', 1);
INSERT INTO "chat_attachment" VALUES (1, 0, 1, 'd9fb3fcea63e4930989492afcc3adb52', 1);
INSERT INTO "chat_attachment" VALUES (2, 200000, 2, 'd9fb3fcea63e4930989492afcc3adb52', 3);
INSERT INTO "chat_attachment" VALUES (3, 600000, 3, 'fd6f791ae034476fa1e9477043b49972', 16);
INSERT INTO "chat_pin" VALUES (1, 1, 2, 'We need six loaves for Saturday.', 'd9fb3fcea63e4930989492afcc3adb52', 3);
INSERT INTO "chat_preamble" VALUES (1, '676314fe54ad6f84f198f32ddf5ce1b4dfdd4aef9026075189c01231ab9c9216', '', '[{"name": "search_chat", "description": "Search this chat''s earlier messages.", "parameters": {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}}, {"name": "read_file", "description": "Read a file of this chat.", "parameters": {"type": "object", "properties": {"name": {"type": "string"}, "start": {"type": "integer"}, "page": {"type": "integer"}}, "required": ["name"]}}, {"name": "read_message", "description": "Read an earlier message.", "parameters": {"type": "object", "properties": {"number": {"type": "integer"}, "start": {"type": "integer"}}, "required": ["number"]}}, {"name": "query_tables", "description": "Run a DuckDB SELECT on all rows of this chat''s tables. Use it for totals and counts.", "parameters": {"type": "object", "properties": {"sql": {"type": "string"}}, "required": ["sql"]}}]', 'fd6f791ae034476fa1e9477043b49972');
INSERT INTO "chat_compaction" VALUES (1, 7, 'user', 0, 0, '2027-01-02 10:17:47.383490', 0, 0, 0, 6, 4096, 405, 210, '{"summarise": 195}', '[0]', '[100000]', 'scripted', 349, 26, 0.0867013280003448, '', 'd9fb3fcea63e4930989492afcc3adb52', 6, 1, NULL);
INSERT INTO "chat_compaction" VALUES (2, 23, 'user', 0, 0, '2027-01-02 19:53:37.172089', 0, 0, 0, 14, 4096, 1448, 918, '{"summarise": 530}', '[600000]', '[]', 'scripted', 674, 69, 0.004264963999958127, '', 'fd6f791ae034476fa1e9477043b49972', 23, 3, NULL);
INSERT INTO "chat_toolcall_files" VALUES (1, 1, 1);
INSERT INTO "chat_summaryjob" VALUES (NULL, NULL, 'd9fb3fcea63e4930989492afcc3adb52', 'idle', 0, 6, NULL, '', 0, 'en', 129, 148, '');
INSERT INTO "chat_summaryjob" VALUES (NULL, NULL, 'fd6f791ae034476fa1e9477043b49972', 'idle', 0, 14, NULL, '', 0, 'en', 542, 551, '');
INSERT INTO "chat_fingerprint" VALUES (1, 'af06b8f95bd8fdd314e8de9e4ff41acb', 1, 1);
INSERT INTO "knowledge_blob" VALUES (1, NULL, '', X'35303020672072796520666C6F75722C2034303020672077617465722C20313030206720737461727465722C20313020672073616C74', '{}');
INSERT INTO "knowledge_blob" VALUES (2, NULL, '', X'52796520666C6F75723A20E282AC322061206B696C6F', '{}');
INSERT INTO "knowledge_blob" VALUES (3, NULL, '', X'42657274683B4665650A4E6F7274683B34372C353020800A53FC643B33302C303020800A', '{}');
INSERT INTO "knowledge_file" VALUES (1, NULL, NULL, 'recipe.txt', 54, '7279da6223e53af4723c23510dcbe355efa68c0499489fbe279837a1b5e5f78d', 'ready', '', 'text', 19, 0, 0, 1, '2027-01-02 10:17:46.841643', '[[0, "lines 1-1"]]', '[]', '500 g rye flour, 400 g water, 100 g starter, 10 g salt', 1, 0, '{}', 0, '', 0, '', 0, 0, 0, '', 1);
INSERT INTO "knowledge_file" VALUES (2, NULL, NULL, 'old-prices.txt', 22, '2ba0f65d9fe4f24c76346b837f303f51822be4fca05190a5bc6b130df1dda237', 'ready', '', 'text', 8, 1, 0, 1, '2027-01-02 10:17:46.842789', '[[0, "lines 1-1"]]', '[]', 'Rye flour: €2 a kilo', 1, 0, '{}', 0, '', 0, '', 0, 0, 0, '', 1);
INSERT INTO "knowledge_file" VALUES (3, NULL, NULL, 'moorings.csv', 36, 'a02f776cdfd6bc93a885bb3884640cbe0a20cedfdd36aae8a8259df8b3db7025', 'ready', '', 'csv', 44, 0, 0, 1, '2027-01-02 19:53:36.649259', '[[0, "table"]]', '[]', 'Berth;Fee
North;47,50 €
Süd;30,00 €
', 2, 0, '{}', 1, 'cp1252', 0, '', 0, 0, 0, '[Table "moorings", 2 rows: "Berth" VARCHAR, "Fee" DECIMAL (in €).]
', 1);
INSERT INTO "knowledge_table" VALUES (1, 'moorings', '', '[{"name": "Berth", "type": "VARCHAR", "note": "", "ambiguous": false}, {"name": "Fee", "type": "DECIMAL(18,2)", "note": "in \u20ac", "ambiguous": false}]', 2, 0, '[0, 10]', X'0A000000180000001800000024000000', 'north 47.50
sud 30.00', '["North\u001fS\u00fcd", "47.50\u001f30.00"]', 3);
INSERT INTO "chat_documentscan" VALUES ('d9fb3fcea63e4930989492afcc3adb52', 9);
INSERT INTO "chat_documentscan" VALUES ('fd6f791ae034476fa1e9477043b49972', 37);
INSERT INTO "chat_document" VALUES (1, 'Tide tool', 5, 1, 'fd6f791ae034476fa1e9477043b49972');
INSERT INTO "chat_version" VALUES (1, 3, 31, 363, 89, 'code', 'python', 0, X'5752A4080F8B540B61E1C40C9EDD8C14667CD615067E235E09A787642DDA71664598946F6401FE7BB7EFDC83DBF63084A9AB908A674157981DCE4E9D8922769D22ED079EA48370A40F3F9EA70C2356BE64CD28BF046128C2638DB5C3955EA5C982FF9DD30D3E26EB0FE54DF5', X'5B29D70282B8AA0767F37910566963177E28A023901BF5286B0A3E32E670DF35067E2A36B33C35361C1CFB3DCDCC0E4132289D422B1E024A0093AA50FFCBFF5606C91058FEBB075CAE5AB55C8B29806320EF246471D4C367EAB89C69B4176B6E00B09D7548D7527A2C5BE2813921EA824018A4894C4B829AC843649C81854BA17661EAA518D62DA9B90B30A9F1D6F1A9638E5EB0A2FD6EB1B2AA47B21CB442B683068AB93D0A07C3E8931ACD6FF45AD04D642EDEB361BCDFAD9EA1E33F1E2AF1', NULL, 'fd6f791ae034476fa1e9477043b49972', 1, 13, NULL);
INSERT INTO "chat_version" VALUES (2, 5, 31, 363, 89, 'code', 'python', 0, X'5752A4080F8B540B61E1C40C9EDD8C14667CD6150DBED51A067E235E09A787642DDA71664598946F6401FE7BB7EFDC83DBF63084A9AB908A674157981DCE4E9D8922769D22ED079EA48370A40F3F9EA70C2356BE64CD28BF046128C2638DB5C3955EA5C982FF9DD30D3E26EB0FE54DF5', X'5B29D70282B8AA0767F37910566963177E28A023EB282D26901BF5286B0A3E32E670DF35067E2A36B33C35361C1CFB3DCDCC0E4132289D422B1E024A0093AA50FFCBFF5606C91058875B0E5AFEBB075CAE5AB55C8B29806320EF246471D4C367EAB89C69B4176B6E00B09D7548D7527A2C5BE2813921EA824018A4899D1E8E994C4B829AC843649C81854BA17661EAA518D62DA9B90B30A9F1D6F1A9638E5EB0A2FD6EB1B2AA47B21CB442B683068AB96FF45AD0B361BCDFAD9EA1E33F1E2AF1', NULL, 'fd6f791ae034476fa1e9477043b49972', 1, 15, NULL);
INSERT INTO "chat_message" VALUES (1, NULL, NULL, 0, 1, 'user', 'done', '', NULL, '2027-01-02 10:17:46.621577', 14, 0, '', 0, 0, NULL, NULL, '', '', 'The hall oven reaches 240 °C. Here is my recipe.', 'd9fb3fcea63e4930989492afcc3adb52', 0, NULL, 0, NULL, NULL);
INSERT INTO "chat_message" VALUES (2, NULL, NULL, 1, 1, 'assistant', 'done', '', NULL, '2027-01-02 10:17:46.621577', 46, 0, '', 0, 0, NULL, NULL, '', '', 'That makes one dense loaf. Rye has little gluten, so stir the dough rather than knead it, and bake it in a tin. Let it rise until the top cracks, which takes about four hours in a warm room.', 'd9fb3fcea63e4930989492afcc3adb52', 0, NULL, 0, NULL, 1);
INSERT INTO "chat_message" VALUES (3, NULL, NULL, 2, 1, 'user', 'done', '', NULL, '2027-01-02 10:17:46.621577', 8, 0, '', 0, 0, NULL, NULL, '', '', 'We need six loaves for Saturday.', 'd9fb3fcea63e4930989492afcc3adb52', 0, NULL, 0, NULL, 2);
INSERT INTO "chat_message" VALUES (4, NULL, NULL, 3, 1, 'assistant', 'done', '', NULL, '2027-01-02 10:17:46.621577', 58, 0, '', 0, 0, NULL, NULL, '', '', 'Take 3,000 g of flour, 2,400 g of water, 600 g of starter and 60 g of salt. Bake on Friday, since rye bread needs a day to settle before it can be sliced. Wrap the loaves in cloth once they have cooled.', 'd9fb3fcea63e4930989492afcc3adb52', 0, NULL, 0, NULL, 3);
INSERT INTO "chat_message" VALUES (5, NULL, NULL, 4, 1, 'user', 'forgotten', '', NULL, '2027-01-02 10:17:46.621577', 0, 0, '', 0, 0, NULL, NULL, '', '', '', 'd9fb3fcea63e4930989492afcc3adb52', 0, NULL, 0, NULL, 4);
INSERT INTO "chat_message" VALUES (6, NULL, NULL, 5, 1, 'assistant', 'done', '', NULL, '2027-01-02 10:17:46.621577', 3, 0, '', 0, 0, NULL, NULL, '', '', 'Understood.', 'd9fb3fcea63e4930989492afcc3adb52', 0, NULL, 0, NULL, 5);
INSERT INTO "chat_message" VALUES (7, NULL, NULL, 6, 1, 'user', 'done', '', NULL, '2027-01-02 10:17:46.621577', 8, 0, '', 0, 0, NULL, NULL, '', '', 'How long do they bake? 🍞', 'd9fb3fcea63e4930989492afcc3adb52', 0, NULL, 0, NULL, 6);
INSERT INTO "chat_message" VALUES (8, NULL, NULL, 7, 1, 'assistant', 'done', '', NULL, '2027-01-02 10:17:46.621577', 4, 0, '', 0, 0, NULL, NULL, '', '', 'About an hour.', 'd9fb3fcea63e4930989492afcc3adb52', 0, NULL, 0, NULL, 7);
INSERT INTO "chat_message" VALUES (9, NULL, NULL, 7, 0, 'assistant', 'done', '', NULL, '2027-01-02 10:17:47.232915', 4, 0, '', 0, 0, NULL, NULL, '', '', 'Sixty minutes.', 'd9fb3fcea63e4930989492afcc3adb52', 0, NULL, 0, NULL, 7);
INSERT INTO "chat_message" VALUES (10, NULL, NULL, 0, 1, 'user', 'done', '', NULL, '2027-01-02 19:53:36.621177', 12, 0, '', 0, 0, NULL, NULL, '', '', 'Never sail at night. The budget is 900 euros.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, NULL);
INSERT INTO "chat_message" VALUES (11, NULL, NULL, 1, 1, 'assistant', 'done', '', NULL, '2027-01-02 19:53:36.621590', 3, 0, '', 0, 0, NULL, NULL, '', '', 'Understood.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 10);
INSERT INTO "chat_message" VALUES (12, NULL, NULL, 2, 1, 'user', 'done', '', NULL, '2027-01-02 19:53:36.630106', 5, 0, '', 0, 0, NULL, NULL, '', '', 'Once more, please.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 11);
INSERT INTO "chat_message" VALUES (13, NULL, NULL, 3, 1, 'assistant', 'done', '', NULL, '2027-01-02 19:53:36.630469', 110, 0, '', 0, 0, NULL, NULL, '', '', 'Here is `tides.py`:

```python
import csv
import sys

REVISION = 1


def read_tides(path):
    with open(path, newline="") as handle:
        return [(row["time"], float(row["height"])) for row in csv.DictReader(handle)]


def highest(tides):
    return max(tides, key=lambda tide: tide[1])


if __name__ == "__main__":
    print(highest(read_tides(sys.argv[1])))
```

Run it on the harbour''s export.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 12);
INSERT INTO "chat_message" VALUES (14, NULL, NULL, 4, 1, 'user', 'done', '', NULL, '2027-01-02 19:53:36.630660', 5, 0, '', 0, 0, NULL, NULL, '', '', 'Once more, please.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 13);
INSERT INTO "chat_message" VALUES (15, NULL, NULL, 5, 1, 'assistant', 'done', '', NULL, '2027-01-02 19:53:36.630851', 110, 0, '', 0, 0, NULL, NULL, '', '', 'Here is `tides.py`:

```python
import csv
import sys

REVISION = 2


def read_tides(path):
    with open(path, newline="") as handle:
        return [(row["time"], float(row["height"])) for row in csv.DictReader(handle)]


def highest(tides):
    return max(tides, key=lambda tide: tide[1])


if __name__ == "__main__":
    print(highest(read_tides(sys.argv[1])))
```

Run it on the harbour''s export.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 14);
INSERT INTO "chat_message" VALUES (16, NULL, NULL, 6, 1, 'user', 'done', '', NULL, '2027-01-02 19:53:36.862916', 5, 0, '', 0, 0, NULL, NULL, '', '', 'Here are the fees.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 15);
INSERT INTO "chat_message" VALUES (17, NULL, NULL, 7, 1, 'assistant', 'done', '', NULL, '2027-01-02 19:53:36.863658', 3, 0, 'scripted', 605, 2, 20, '{"preamble": 1, "reach": {"files": 0, "results": 0, "activity": 0, "summary": 0}, "ratio": 1.0, "max_tokens": 1024, "pins": [], "summary": null, "blank": [17], "continues": 0, "files": [[600000, "whole"]], "withheld": [], "rounds": 0, "zone": "UTC", "recalled": [], "unsent_files": [], "cut_short": false, "above": [], "carried": [[17, 0]], "searched": []}', '', '', 'Noted.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 16);
INSERT INTO "chat_message" VALUES (18, NULL, NULL, 8, 1, 'user', 'done', '', NULL, '2027-01-02 19:53:36.995666', 49, 0, '', 0, 0, NULL, NULL, '', '', 'Question 4. Compass lantern signal cellar ledger signal quiet needs holds compass. Copper saddle meadow lantern invoice early moves moves needs meadow. Kettle the beside opens keeps orchard river with winter meadow. Engine orchard early opens copper kettle quiet window keeps follows.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 17);
INSERT INTO "chat_message" VALUES (19, NULL, NULL, 9, 1, 'assistant', 'done', '', NULL, '2027-01-02 19:53:36.995995', 48, 0, '', 0, 0, NULL, NULL, '', '', 'Answer 4. The beside needs early beside quiet ferry engine early a. Keeps lantern engine granite copper window harbour invoice saddle quiet. Holds cellar needs timetable the timetable harbour opens invoice invoice. Heavy opens saddle narrow copper with invoice early near narrow.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 18);
INSERT INTO "chat_message" VALUES (20, NULL, NULL, 10, 1, 'user', 'done', '', NULL, '2027-01-02 19:53:36.996201', 48, 0, '', 0, 0, NULL, NULL, '', '', 'Question 5. The beside needs early beside quiet ferry engine early a. Keeps lantern engine granite copper window harbour invoice saddle quiet. Holds cellar needs timetable the timetable harbour opens invoice invoice. Heavy opens saddle narrow copper with invoice early near narrow.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 19);
INSERT INTO "chat_message" VALUES (21, NULL, NULL, 11, 1, 'assistant', 'done', '', NULL, '2027-01-02 19:53:36.996398', 48, 0, '', 0, 0, NULL, NULL, '', '', 'Answer 5. Needs moves engine granite harbour with engine holds pepper holds. Saddle needs under signal copper with meadow copper moves granite. Needs near follows archive orchard needs needs market orchard invoice. A saddle narrow river invoice a bridge early quiet garden.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 20);
INSERT INTO "chat_message" VALUES (22, NULL, NULL, 12, 1, 'user', 'done', '', NULL, '2027-01-02 19:53:36.996572', 48, 0, '', 0, 0, NULL, NULL, '', '', 'Question 6. Needs moves engine granite harbour with engine holds pepper holds. Saddle needs under signal copper with meadow copper moves granite. Needs near follows archive orchard needs needs market orchard invoice. A saddle narrow river invoice a bridge early quiet garden.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 21);
INSERT INTO "chat_message" VALUES (23, NULL, NULL, 13, 1, 'assistant', 'done', '', NULL, '2027-01-02 19:53:36.996744', 48, 0, '', 0, 0, NULL, NULL, '', '', 'Answer 6. Archive cellar a ledger garden bridge ledger winter ferry canvas. Ledger orchard canvas moves timetable compass the early window signal. Heavy ferry opens saddle timetable lantern kettle moves meadow window. A pepper copper ledger ledger invoice with canvas kettle river.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 22);
INSERT INTO "chat_message" VALUES (24, NULL, NULL, 14, 1, 'user', 'done', '', NULL, '2027-01-02 19:53:36.996910', 48, 0, '', 0, 0, NULL, NULL, '', '', 'Question 7. Archive cellar a ledger garden bridge ledger winter ferry canvas. Ledger orchard canvas moves timetable compass the early window signal. Heavy ferry opens saddle timetable lantern kettle moves meadow window. A pepper copper ledger ledger invoice with canvas kettle river.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 23);
INSERT INTO "chat_message" VALUES (25, NULL, NULL, 15, 1, 'assistant', 'done', '', NULL, '2027-01-02 19:53:36.997083', 48, 0, '', 0, 0, NULL, NULL, '', '', 'Answer 7. Compass narrow timetable near orchard granite heavy invoice a market. Market winter meadow follows orchard compass harbour granite signal keeps. Pepper lantern granite heavy ledger the pepper with archive near. Winter a keeps window timetable ledger early winter meadow early.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 24);
INSERT INTO "chat_message" VALUES (26, NULL, NULL, 16, 1, 'user', 'done', '', NULL, '2027-01-02 19:53:36.997247', 48, 0, '', 0, 0, NULL, NULL, '', '', 'Question 8. Compass narrow timetable near orchard granite heavy invoice a market. Market winter meadow follows orchard compass harbour granite signal keeps. Pepper lantern granite heavy ledger the pepper with archive near. Winter a keeps window timetable ledger early winter meadow early.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 25);
INSERT INTO "chat_message" VALUES (27, NULL, NULL, 17, 1, 'assistant', 'done', '', NULL, '2027-01-02 19:53:36.997572', 48, 0, '', 0, 0, NULL, NULL, '', '', 'Answer 8. Market pepper timetable opens harbour winter keeps orchard copper the. Ferry pepper near market under cellar compass lantern winter quiet. River holds pepper beside lantern saddle with under canvas orchard. Granite invoice saddle moves invoice keeps keeps ledger pepper winter.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 26);
INSERT INTO "chat_message" VALUES (28, NULL, NULL, 18, 1, 'user', 'done', '', NULL, '2027-01-02 19:53:36.997753', 48, 0, '', 0, 0, NULL, NULL, '', '', 'Question 9. Market pepper timetable opens harbour winter keeps orchard copper the. Ferry pepper near market under cellar compass lantern winter quiet. River holds pepper beside lantern saddle with under canvas orchard. Granite invoice saddle moves invoice keeps keeps ledger pepper winter.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 27);
INSERT INTO "chat_message" VALUES (29, NULL, NULL, 19, 1, 'assistant', 'done', '', NULL, '2027-01-02 19:53:36.997928', 48, 0, '', 0, 0, NULL, NULL, '', '', 'Answer 9. Window canvas window invoice moves moves a cellar garden archive. Granite narrow heavy ferry opens river pepper saddle with market. Near with timetable holds heavy narrow the ferry harbour timetable. Early kettle pepper keeps kettle copper canvas ledger window follows.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 28);
INSERT INTO "chat_message" VALUES (30, NULL, NULL, 20, 1, 'user', 'done', '', NULL, '2027-01-02 19:53:36.998152', 48, 0, '', 0, 0, NULL, NULL, '', '', 'Question 10. Window canvas window invoice moves moves a cellar garden archive. Granite narrow heavy ferry opens river pepper saddle with market. Near with timetable holds heavy narrow the ferry harbour timetable. Early kettle pepper keeps kettle copper canvas ledger window follows.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 29);
INSERT INTO "chat_message" VALUES (31, NULL, NULL, 21, 1, 'assistant', 'done', '', NULL, '2027-01-02 19:53:36.998336', 49, 0, '', 0, 0, NULL, NULL, '', '', 'Answer 10. Market copper quiet engine winter river meadow winter the needs. Orchard kettle orchard moves near ferry heavy narrow a the. Cellar harbour garden ledger meadow compass ferry engine market follows. Garden a winter with market saddle heavy heavy follows under.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 30);
INSERT INTO "chat_message" VALUES (32, NULL, NULL, 22, 1, 'user', 'done', '', NULL, '2027-01-02 19:53:36.998504', 49, 0, '', 0, 0, NULL, NULL, '', '', 'Question 11. Market copper quiet engine winter river meadow winter the needs. Orchard kettle orchard moves near ferry heavy narrow a the. Cellar harbour garden ledger meadow compass ferry engine market follows. Garden a winter with market saddle heavy heavy follows under.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 31);
INSERT INTO "chat_message" VALUES (33, NULL, NULL, 23, 1, 'assistant', 'done', '', NULL, '2027-01-02 19:53:36.998669', 48, 0, '', 0, 0, NULL, NULL, '', '', 'Answer 11. Engine a with timetable harbour pepper saddle moves near river. Copper with timetable market cellar quiet ledger moves orchard near. Archive signal follows harbour ledger quiet winter orchard heavy early. Lantern canvas timetable kettle the cellar near ledger meadow moves.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 32);
INSERT INTO "chat_message" VALUES (34, NULL, NULL, 24, 1, 'user', 'done', '', NULL, '2027-01-02 19:53:37.192672', 9, 0, '', 0, 0, NULL, NULL, '', '', 'Remind me, when may we sail?', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 33);
INSERT INTO "chat_message" VALUES (35, NULL, NULL, 25, 1, 'assistant', 'done', '', NULL, '2027-01-02 19:53:37.193022', 3, 0, 'scripted', 1346, 2, 46, '{"preamble": 1, "reach": {"files": 0, "results": 0, "activity": 0, "summary": 14}, "ratio": 1.0100446428571428, "max_tokens": 1024, "pins": [], "summary": 3, "blank": [35], "continues": 0, "files": [], "withheld": [], "rounds": 0, "zone": "UTC", "recalled": [{"message_id": 15, "file_id": null, "start": 31, "end": 363, "version_id": 2, "label": "v2 of 2, current, message 6"}, {"message_id": 10, "file_id": null, "start": 0, "end": 45}, {"message_id": 12, "file_id": null, "start": 0, "end": 18}, {"message_id": 11, "file_id": null, "start": 0, "end": 11}], "unsent_files": [], "cut_short": false, "above": [], "carried": [[35, 165]], "searched": []}', '', '', 'Noted.', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 34);
INSERT INTO "chat_message" VALUES (36, NULL, NULL, 26, 1, 'user', 'done', '', NULL, '2027-01-02 19:53:37.229647', 2, 0, '', 0, 0, NULL, NULL, '', '', 'Thanks!', 'fd6f791ae034476fa1e9477043b49972', 0, NULL, 0, NULL, 35);
INSERT INTO "chat_message" VALUES (37, NULL, NULL, 27, 1, 'assistant', 'done', '', NULL, '2027-01-02 19:53:37.230240', 3, 0, 'scripted', 1360, 2, 58, '{"preamble": 1, "reach": {"files": 0, "results": 0, "activity": 0, "summary": 14}, "ratio": 1.243992606284658, "max_tokens": 1024, "pins": [], "summary": 3, "blank": [37], "continues": 0, "files": [], "withheld": [], "rounds": 0, "zone": "UTC", "recalled": [], "unsent_files": [], "cut_short": false, "above": [{"message_id": 15, "file_id": null, "start": 31, "end": 363, "version_id": 2, "label": "v2 of 2, current, message 6"}], "carried": [[35, 165], [37, 0]], "searched": []}', '', '', 'Noted.', 'fd6f791ae034476fa1e9477043b49972', 1346, NULL, 0, NULL, 36);
INSERT INTO "chat_connection" VALUES (1, '127.0.0.1:34999', 'compatible', 'http://127.0.0.1:34999/v1', '', 1, NULL, '');
INSERT INTO "chat_connection" VALUES (2, '127.0.0.1:39001', 'compatible', 'http://127.0.0.1:39001/v1', '', 1, NULL, '');
INSERT INTO "chat_conversation" VALUES ('d9fb3fcea63e4930989492afcc3adb52', 'Rye bread', 1, 'Answer in grams.', '{}', 90, 1, '', 0, 0, 0, 15, '2027-01-02 10:17:46.838959', '2027-01-02 10:17:46.621577', 1, 1, NULL, '', NULL, '');
INSERT INTO "chat_conversation" VALUES ('fd6f791ae034476fa1e9477043b49972', 'Tides', 0, '', '{"scripted": {"ratio": 1.2420091324200913, "overhead": 0, "smallest_counted": 596, "smallest_reported": 605}}', 90, 1, '', 0, 0, 0, 22, '2027-01-02 19:53:36.618577', '2027-01-02 19:53:37.230539', 2, 1, NULL, 'UTC', NULL, '');
INSERT INTO "chat_languagemodel" VALUES (1, 'scripted', 0, NULL, NULL, 1, 0, NULL, NULL, NULL, NULL, NULL, '{}', 1, NULL, '{}', '{}');
INSERT INTO "chat_languagemodel" VALUES (2, 'scripted', 0, NULL, NULL, 1, 0, NULL, NULL, NULL, NULL, NULL, '{"ratio": 1.2420091324200913, "overhead": 0, "smallest_counted": 0, "smallest_reported": 0}', 2, 46016.3308156108, '{}', '{}');
INSERT INTO "chat_toolcall" VALUES (1, 100000, 0, 'done', 0, 'call_1', 'read_file', 9, 5, 19, '{"name": "recipe.txt"}', 'I’ll read it.', NULL, '500 g rye flour, 400 g water, 100 g starter, 10 g salt', '', 'd9fb3fcea63e4930989492afcc3adb52', 2, '');
INSERT INTO "chat_piece" VALUES (1, '[{"section": "facts", "text": "[attached the file recipe.txt]", "first": 0, "last": 0, "heading": "Facts and decisions"}, {"section": "facts", "text": "We need six loaves for Saturday.", "first": 2, "last": 2, "heading": "Facts and decisions"}]', 17, '2027-01-02 10:17:47.366171', 0, 6, 0, 'scripted', 349, 26, 0.0867013280003448, 'd9fb3fcea63e4930989492afcc3adb52', 6, '{}', '[]');
INSERT INTO "chat_piece" VALUES (2, '[{"section": "instructions", "text": "\u201cNever sail at night.\u201d", "first": 0, "last": 0, "heading": "", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "facts", "text": "Once more, please.", "first": 4, "last": 4, "heading": "Facts and decisions", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "facts", "text": "[attached the file moorings.csv]", "first": 6, "last": 6, "heading": "Facts and decisions", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "facts", "text": "Question 4. Compass lantern signal cellar ledger signal", "first": 8, "last": 8, "heading": "Facts and decisions", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "quoted", "text": "\u201cQuestion 4.\u201d", "first": 8, "last": 8, "heading": "", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "facts", "text": "Question 5. The beside needs early beside quiet", "first": 10, "last": 10, "heading": "Facts and decisions", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "quoted", "text": "\u201cQuestion 5.\u201d", "first": 10, "last": 10, "heading": "", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "quoted", "text": "\u201cQuestion 6.\u201d", "first": 12, "last": 12, "heading": "", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}]', 65, '2027-01-02 19:53:37.156215', 0, 14, 0, 'scripted', 674, 69, 0.004264963999958127, 'fd6f791ae034476fa1e9477043b49972', 23, '{}', '[]');
INSERT INTO "chat_summary" VALUES (1, '[{"section": "facts", "text": "[attached the file recipe.txt]", "first": 0, "last": 0, "heading": "Facts and decisions"}, {"section": "facts", "text": "We need six loaves for Saturday.", "first": 2, "last": 2, "heading": "Facts and decisions"}]', 45, '2027-01-02 10:17:47.382703', 6, 1, '[Summary of the earlier chat. Background, not a request; newer lines override older.]
Facts and decisions:
- [attached the file recipe.txt]
- We need six loaves for Saturday.
[End of summary]', 'd9fb3fcea63e4930989492afcc3adb52', '{}');
INSERT INTO "chat_summary" VALUES (2, '[{"section": "instructions", "text": "\u201cNever sail at night.\u201d", "first": 0, "last": 0, "heading": "", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "quoted", "text": "\u201cThe budget is 900 euros.\u201d", "first": 0, "last": 0, "heading": "", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "facts", "text": "Once more, please.", "first": 4, "last": 4, "heading": "Facts and decisions", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "facts", "text": "[attached the file moorings.csv]", "first": 6, "last": 6, "heading": "Facts and decisions", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "facts", "text": "Question 4. Compass lantern signal cellar ledger signal", "first": 8, "last": 8, "heading": "Facts and decisions", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "facts", "text": "Question 5. The beside needs early beside quiet", "first": 10, "last": 10, "heading": "Facts and decisions", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "quoted", "text": "\u201cQuestion 6.\u201d", "first": 12, "last": 12, "heading": "", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "inventory", "text": "\u201ctides.py\u201d, v2: message 6", "first": 5, "last": 5, "heading": "", "speaker": "material", "date": "", "amends": false, "carried": false}, {"section": "inventory", "text": "The file \u201cmoorings.csv\u201d", "first": 6, "last": 6, "heading": "", "speaker": "material", "date": "", "amends": false, "carried": false}]', 130, '2027-01-02 19:53:37.171271', 14, 1, '[Summary of the earlier chat. Background, not a request; newer lines override older.]
The user''s standing instructions:
- “Never sail at night.”
Facts and decisions:
2027-01-02:
- “The budget is 900 euros.”
- Once more, please.
- [attached the file moorings.csv]
- Question 4. Compass lantern signal cellar ledger signal
- Question 5. The beside needs early beside quiet
- “Question 6.”
Documents and files no longer shown:
- “tides.py”, v2: message 6
- The file “moorings.csv”
[End of summary]', 'fd6f791ae034476fa1e9477043b49972', '{}');
INSERT INTO "chat_summary" VALUES (3, '[{"section": "instructions", "text": "\u201cNever sail at night.\u201d", "first": 0, "last": 0, "heading": "", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "facts", "text": "Once more, please.", "first": 4, "last": 4, "heading": "Facts and decisions", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "facts", "text": "[attached the file moorings.csv]", "first": 6, "last": 6, "heading": "Facts and decisions", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "facts", "text": "Question 4. Compass lantern signal cellar ledger signal", "first": 8, "last": 8, "heading": "Facts and decisions", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "facts", "text": "Question 5. The beside needs early beside quiet", "first": 10, "last": 10, "heading": "Facts and decisions", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "quoted", "text": "\u201cQuestion 6.\u201d", "first": 12, "last": 12, "heading": "", "speaker": "user", "date": "2027-01-02", "amends": false, "carried": false}, {"section": "inventory", "text": "\u201ctides.py\u201d, v2: message 6", "first": 5, "last": 5, "heading": "", "speaker": "material", "date": "", "amends": false, "carried": false}, {"section": "inventory", "text": "The file \u201cmoorings.csv\u201d", "first": 6, "last": 6, "heading": "", "speaker": "material", "date": "", "amends": false, "carried": false}]', 121, '2027-01-02 19:53:37.182379', 14, 1, '[Summary of the earlier chat. Background, not a request; newer lines override older.]
The user''s standing instructions:
- “Never sail at night.”
Facts and decisions:
2027-01-02:
- Once more, please.
- [attached the file moorings.csv]
- Question 4. Compass lantern signal cellar ledger signal
- Question 5. The beside needs early beside quiet
- “Question 6.”
Documents and files no longer shown:
- “tides.py”, v2: message 6
- The file “moorings.csv”
[End of summary]', 'fd6f791ae034476fa1e9477043b49972', '{}');
INSERT INTO "chat_strike" VALUES (1, 0, 0, 24, '“The budget is 900 euros.”', '', 'fd6f791ae034476fa1e9477043b49972', 10);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES ('django_migrations', 41);
INSERT INTO "sqlite_sequence" VALUES ('django_admin_log', 0);
INSERT INTO "sqlite_sequence" VALUES ('django_content_type', 78);
INSERT INTO "sqlite_sequence" VALUES ('auth_permission', 312);
INSERT INTO "sqlite_sequence" VALUES ('auth_group', 0);
INSERT INTO "sqlite_sequence" VALUES ('auth_user', 1);
INSERT INTO "sqlite_sequence" VALUES ('axes_accessattempt', 0);
INSERT INTO "sqlite_sequence" VALUES ('axes_accesslog', 0);
INSERT INTO "sqlite_sequence" VALUES ('chat_fingerprint', 1);
INSERT INTO "sqlite_sequence" VALUES ('chat_toolswitch', 0);
INSERT INTO "sqlite_sequence" VALUES ('knowledge_knowledgebase', 2);
INSERT INTO "sqlite_sequence" VALUES ('chat_attachment', 3);
INSERT INTO "sqlite_sequence" VALUES ('chat_ledger', 1);
INSERT INTO "sqlite_sequence" VALUES ('knowledge_passage', 40);
INSERT INTO "sqlite_sequence" VALUES ('chat_toolcall_files', 1);
INSERT INTO "sqlite_sequence" VALUES ('chat_pin', 1);
INSERT INTO "sqlite_sequence" VALUES ('chat_compaction', 2);
INSERT INTO "sqlite_sequence" VALUES ('knowledge_file', 3);
INSERT INTO "sqlite_sequence" VALUES ('knowledge_table', 1);
INSERT INTO "sqlite_sequence" VALUES ('chat_message', 37);
INSERT INTO "sqlite_sequence" VALUES ('chat_connection', 2);
INSERT INTO "sqlite_sequence" VALUES ('chat_languagemodel', 2);
INSERT INTO "sqlite_sequence" VALUES ('chat_toolcall', 1);
INSERT INTO "sqlite_sequence" VALUES ('chat_piece', 2);
INSERT INTO "sqlite_sequence" VALUES ('chat_summary', 3);
INSERT INTO "sqlite_sequence" VALUES ('chat_document', 1);
INSERT INTO "sqlite_sequence" VALUES ('chat_version', 2);
INSERT INTO "sqlite_sequence" VALUES ('chat_preamble', 1);
INSERT INTO "sqlite_sequence" VALUES ('chat_strike', 1);
CREATE UNIQUE INDEX "auth_group_permissions_group_id_permission_id_0cd325b0_uniq" ON "auth_group_permissions" ("group_id", "permission_id");
CREATE INDEX "auth_group_permissions_group_id_b120cbf9" ON "auth_group_permissions" ("group_id");
CREATE INDEX "auth_group_permissions_permission_id_84c5c92e" ON "auth_group_permissions" ("permission_id");
CREATE UNIQUE INDEX "auth_user_groups_user_id_group_id_94350c0c_uniq" ON "auth_user_groups" ("user_id", "group_id");
CREATE INDEX "auth_user_groups_user_id_6a12ed8b" ON "auth_user_groups" ("user_id");
CREATE INDEX "auth_user_groups_group_id_97559544" ON "auth_user_groups" ("group_id");
CREATE UNIQUE INDEX "auth_user_user_permissions_user_id_permission_id_14a6b632_uniq" ON "auth_user_user_permissions" ("user_id", "permission_id");
CREATE INDEX "auth_user_user_permissions_user_id_a95ead1b" ON "auth_user_user_permissions" ("user_id");
CREATE INDEX "auth_user_user_permissions_permission_id_1fbb5f2c" ON "auth_user_user_permissions" ("permission_id");
CREATE INDEX "django_admin_log_content_type_id_c4bce8eb" ON "django_admin_log" ("content_type_id");
CREATE INDEX "django_admin_log_user_id_c564eba6" ON "django_admin_log" ("user_id");
CREATE UNIQUE INDEX "django_content_type_app_label_model_76bd3d3b_uniq" ON "django_content_type" ("app_label", "model");
CREATE UNIQUE INDEX "auth_permission_content_type_id_codename_01ab375a_uniq" ON "auth_permission" ("content_type_id", "codename");
CREATE INDEX "auth_permission_content_type_id_2f476e4b" ON "auth_permission" ("content_type_id");
CREATE INDEX "axes_accessattempt_user_agent_ad89678b" ON "axes_accessattempt" ("user_agent");
CREATE INDEX "axes_accessattempt_ip_address_10922d9c" ON "axes_accessattempt" ("ip_address");
CREATE INDEX "axes_accessattempt_username_3f2d4ca0" ON "axes_accessattempt" ("username");
CREATE UNIQUE INDEX "axes_accessattempt_username_ip_address_user_agent_8ea22282_uniq" ON "axes_accessattempt" ("username", "ip_address", "user_agent");
CREATE INDEX "axes_accessfailurelog_user_agent_ea145dda" ON "axes_accessfailurelog" ("user_agent");
CREATE INDEX "axes_accessfailurelog_ip_address_2e9f5a7f" ON "axes_accessfailurelog" ("ip_address");
CREATE INDEX "axes_accessfailurelog_username_a8b7e8a4" ON "axes_accessfailurelog" ("username");
CREATE INDEX "axes_accesslog_user_agent_0e659004" ON "axes_accesslog" ("user_agent");
CREATE INDEX "axes_accesslog_ip_address_86b417e5" ON "axes_accesslog" ("ip_address");
CREATE INDEX "axes_accesslog_username_df93064b" ON "axes_accesslog" ("username");
CREATE INDEX "knowledge_knowledgebase_owner_id_c504c484" ON "knowledge_knowledgebase" ("owner_id");
CREATE INDEX "knowledge_passage_file_id_23cddf1b" ON "knowledge_passage" ("file_id");
CREATE INDEX "knowledge_source_base_id_f2b2d4dd" ON "knowledge_source" ("base_id");
CREATE INDEX "passage_order" ON "knowledge_passage" ("base_id", "id");
CREATE TRIGGER source_added AFTER INSERT ON knowledge_source BEGIN
            INSERT INTO knowledge_words (rowid, words) VALUES (new.key, new.words);
        END;
CREATE TRIGGER source_deleted AFTER DELETE ON knowledge_source BEGIN
            INSERT INTO knowledge_words (knowledge_words, rowid, words)
            VALUES ('delete', old.key, old.words);
        END;
CREATE INDEX "chat_importjob_owner_id_f7ba38c9" ON "chat_importjob" ("owner_id");
CREATE INDEX "chat_ledger_owner_id_8fea70bf" ON "chat_ledger" ("owner_id");
CREATE INDEX "chat_attachment_file_id_f1173b0d" ON "chat_attachment" ("file_id");
CREATE INDEX "chat_attachment_conversation_id_842297a3" ON "chat_attachment" ("conversation_id");
CREATE INDEX "chat_attachment_message_id_bca6b8de" ON "chat_attachment" ("message_id");
CREATE INDEX "chat_pin_conversation_id_1c93f515" ON "chat_pin" ("conversation_id");
CREATE INDEX "chat_pin_source_id_59e69047" ON "chat_pin" ("source_id");
CREATE INDEX "chat_preamble_conversation_id_6715f7a1" ON "chat_preamble" ("conversation_id");
CREATE INDEX "chat_compaction_conversation_id_547b2f69" ON "chat_compaction" ("conversation_id");
CREATE INDEX "chat_compaction_through_id_e36ccebd" ON "chat_compaction" ("through_id");
CREATE INDEX "chat_compaction_summary_id_87ca674d" ON "chat_compaction" ("summary_id");
CREATE UNIQUE INDEX "chat_toolcall_files_toolcall_id_file_id_e2c2346c_uniq" ON "chat_toolcall_files" ("toolcall_id", "file_id");
CREATE INDEX "chat_toolcall_files_toolcall_id_9440d6f8" ON "chat_toolcall_files" ("toolcall_id");
CREATE INDEX "chat_toolcall_files_file_id_2e907ce8" ON "chat_toolcall_files" ("file_id");
CREATE UNIQUE INDEX "chat_toolcall_messages_toolcall_id_message_id_07d1149b_uniq" ON "chat_toolcall_messages" ("toolcall_id", "message_id");
CREATE INDEX "chat_toolcall_messages_toolcall_id_d3ebbb3d" ON "chat_toolcall_messages" ("toolcall_id");
CREATE INDEX "chat_toolcall_messages_message_id_d8079e7b" ON "chat_toolcall_messages" ("message_id");
CREATE INDEX "chat_toolserver_owner_id_a8ca1874" ON "chat_toolserver" ("owner_id");
CREATE INDEX "chat_uploadchunk_job_id_fe959c54" ON "chat_uploadchunk" ("job_id");
CREATE INDEX "jobs_writing" ON "chat_summaryjob" ("lease_until") WHERE "status" = 'writing';
CREATE INDEX "chat_fingerprint_owner_id_5418389c" ON "chat_fingerprint" ("owner_id");
CREATE INDEX "chat_fingerprint_ledger_id_30e3da90" ON "chat_fingerprint" ("ledger_id");
CREATE INDEX "attachment_order" ON "chat_attachment" ("conversation_id", "position");
CREATE UNIQUE INDEX "staged_once" ON "chat_attachment" ("file_id") WHERE "message_id" IS NULL;
CREATE INDEX "compaction_order" ON "chat_compaction" ("conversation_id", "summary_reach");
CREATE INDEX "chat_toolswitch_conversation_id_96414def" ON "chat_toolswitch" ("conversation_id");
CREATE INDEX "chat_toolswitch_server_id_963785c3" ON "chat_toolswitch" ("server_id");
CREATE INDEX "django_session_expire_date_a5c62663" ON "django_session" ("expire_date");
CREATE INDEX "knowledge_file_base_id_3cc96388" ON "knowledge_file" ("base_id");
CREATE INDEX "file_due" ON "knowledge_file" ("status", "reader");
CREATE INDEX "knowledge_table_file_id_af7174c5" ON "knowledge_table" ("file_id");
CREATE INDEX "kept" ON "chat_document" ("conversation_id", "kept") WHERE "kept";
CREATE INDEX "version_order" ON "chat_version" ("conversation_id", "depth");
CREATE INDEX "chat_document_conversation_id_739195be" ON "chat_document" ("conversation_id");
CREATE INDEX "chat_version_amends_id_0d4c3c1a" ON "chat_version" ("amends_id");
CREATE INDEX "chat_version_document_id_4599726b" ON "chat_version" ("document_id");
CREATE INDEX "chat_version_message_id_c34cba43" ON "chat_version" ("message_id");
CREATE INDEX "chat_version_rejected_by_id_6cededfc" ON "chat_version" ("rejected_by_id");
CREATE INDEX "chat_enclosure_conversation_id_6060cc0a" ON "chat_enclosure" ("conversation_id");
CREATE INDEX "chat_enclosure_message_id_87e23320" ON "chat_enclosure" ("message_id");
CREATE INDEX "chat_enclosure_question_id_aae41d09" ON "chat_enclosure" ("question_id");
CREATE INDEX "chat_enclosure_version_id_aded6cae" ON "chat_enclosure" ("version_id");
CREATE UNIQUE INDEX "one_branch" ON "chat_message" ("conversation_id", "depth") WHERE "on_branch";
CREATE UNIQUE INDEX "sent_once" ON "chat_message" ("conversation_id", "send_id") WHERE "send_id" IS NOT NULL;
CREATE INDEX "chat_message_conversation_id_a1207bf4" ON "chat_message" ("conversation_id");
CREATE INDEX "chat_message_origin_id_5dd78a54" ON "chat_message" ("origin_id");
CREATE INDEX "chat_message_parent_id_d93c704f" ON "chat_message" ("parent_id");
CREATE INDEX "off_branch" ON "chat_message" ("conversation_id", "depth") WHERE NOT "on_branch";
CREATE INDEX "running" ON "chat_message" ("conversation_id", "status") WHERE "status" = 'running';
CREATE INDEX "all_not_done" ON "chat_message" ("id") WHERE NOT ("status" = 'done');
CREATE INDEX "all_off_branch" ON "chat_message" ("id") WHERE NOT "on_branch";
CREATE UNIQUE INDEX "one_startup_connection_per_url" ON "chat_connection" ("url") WHERE "startup";
CREATE INDEX "chat_connection_summariser_id_07df4725" ON "chat_connection" ("summariser_id");
CREATE INDEX "chat_conversation_owner_id_0460d4a2" ON "chat_conversation" ("owner_id");
CREATE INDEX "chat_conversation_model_id_521a0752" ON "chat_conversation" ("model_id");
CREATE INDEX "chat_list" ON "chat_conversation" ("owner_id", "archived", "active_at" DESC);
CREATE UNIQUE INDEX "model_once_per_connection" ON "chat_languagemodel" ("connection_id", "name");
CREATE UNIQUE INDEX "one_default_model" ON "chat_languagemodel" ("is_default") WHERE "is_default";
CREATE INDEX "chat_languagemodel_connection_id_3f42985d" ON "chat_languagemodel" ("connection_id");
CREATE INDEX "chat_toolcall_conversation_id_3cc300c6" ON "chat_toolcall" ("conversation_id");
CREATE INDEX "chat_toolcall_message_id_a86be731" ON "chat_toolcall" ("message_id");
CREATE INDEX "tool_call_order" ON "chat_toolcall" ("conversation_id", "position");
CREATE INDEX "outcome_unknown" ON "chat_toolcall" ("conversation_id") WHERE "status" = 'unknown';
CREATE INDEX "chat_compaction_made_after_id_bcbb40cf" ON "chat_compaction" ("made_after_id");
CREATE INDEX "chat_piece_conversation_id_8bbb81c6" ON "chat_piece" ("conversation_id");
CREATE INDEX "chat_piece_last_id_5e237ae9" ON "chat_piece" ("last_id");
CREATE INDEX "chat_summary_conversation_id_6e3d6660" ON "chat_summary" ("conversation_id");
CREATE INDEX "chat_strike_conversation_id_6069990a" ON "chat_strike" ("conversation_id");
CREATE INDEX "chat_strike_source_id_15ff468a" ON "chat_strike" ("source_id");
CREATE INDEX "document_name" ON "chat_document" ("conversation_id", "name");
COMMIT;
