from knowledge.models.bases import KnowledgeBase
from knowledge.models.files import Blob, File
from knowledge.models.passages import Passage, Source
from knowledge.models.tables import Table

__all__ = ["Blob", "File", "KnowledgeBase", "Passage", "Source", "Table"]
