"""Redis as the channel layer, outages included."""

import asyncio
import logging
from typing import Any
from weakref import WeakSet

from channels_redis.pubsub import RedisPubSubChannelLayer
from django.conf import settings
from redis import RedisError
from redis.asyncio import Connection

# A layer publishes one event at a time, and each takes several rounds of a busy event loop.
PUBLISHERS = 16

logger = logging.getLogger(__name__)


class ChannelLayer:
    """Wraps the pub/sub layer, to drop events while Redis is away and tell tabs once it is back."""

    def __init__(self) -> None:
        host = {"address": settings.REDIS_URL, "socket_connect_timeout": 1}
        self._redis = RedisPubSubChannelLayer([host | {"redis_connect_func": self._connect}])
        self._publishers = [RedisPubSubChannelLayer([host]) for _ in range(PUBLISHERS)]
        self._connected_before: WeakSet[Connection] = WeakSet()
        self._away = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._redis, name)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        """Publish, shielded: a cancelled command would drop the connection or go unnoticed."""
        await asyncio.shield(self._publish(group, message))

    async def _publish(self, group: str, message: dict[str, Any]) -> None:
        try:
            # Always the same one for a group, so that its events stay in order.
            await self._publishers[hash(group) % PUBLISHERS].group_send(group, message)
        except RedisError:
            if not self._away:
                logger.warning("Redis is out of reach. Pages will catch up when it is back.")
            self._away = True
        else:
            if self._away:
                self._tell_tabs()
            self._away = False

    async def _connect(self, connection: Connection) -> None:
        await connection.on_connect()
        if connection in self._connected_before:
            self._tell_tabs()
        self._connected_before.add(connection)

    def _tell_tabs(self) -> None:
        for inbox in self._redis.channels.values():
            inbox.put_nowait(self._redis.serialize({"type": "events.lost"}))
