"""Built-in tools and MCP servers, as the reply loop needs them."""

from chat.tools.catalogue import schemas
from chat.tools.records import abandon, erase
from chat.tools.rounds import MAX_ROUNDS, run_round

__all__ = ["MAX_ROUNDS", "abandon", "erase", "run_round", "schemas"]
