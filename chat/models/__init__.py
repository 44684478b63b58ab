from chat.models.attachments import Attachment
from chat.models.compactions import CarriedSummary, Compaction, Piece, Summary, SummaryJob
from chat.models.connections import Connection, LanguageModel
from chat.models.conversations import Conversation, Preferences
from chat.models.documents import Document, DocumentScan, Enclosure, Version
from chat.models.imports import Fingerprint, ImportJob, Ledger, UploadChunk
from chat.models.messages import Message, Preamble
from chat.models.pins import Pin
from chat.models.strikes import Strike
from chat.models.tools import ToolCall, ToolServer, ToolSwitch

__all__ = [
    "Attachment",
    "CarriedSummary",
    "Compaction",
    "Connection",
    "Conversation",
    "Document",
    "DocumentScan",
    "Enclosure",
    "Fingerprint",
    "ImportJob",
    "LanguageModel",
    "Ledger",
    "Message",
    "Piece",
    "Pin",
    "Preamble",
    "Preferences",
    "Strike",
    "Summary",
    "SummaryJob",
    "ToolCall",
    "ToolServer",
    "ToolSwitch",
    "UploadChunk",
    "Version",
]
