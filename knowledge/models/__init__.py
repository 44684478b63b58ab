from knowledge.models.bases import KnowledgeBase
from knowledge.models.files import Blob, File

__all__ = ["Blob", "File", "KnowledgeBase"]
