"""Prints a line for each confirmed mismatch. A starting point for an alerting consumer.

Needs confluent-kafka[avro,schemaregistry].
Usage: mismatch_consumer.py BOOTSTRAP_SERVERS REGISTRY_URL [HOW_MANY]
"""

import sys
from typing import Any

from confluent_kafka import Consumer
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer
from confluent_kafka.serialization import MessageField, SerializationContext

# Not table-mismatched: that is only a first sign, which the diff or a later load may take back.
TOPIC = "loadproof.mismatch-explained"


def line_for(mismatch: Any) -> str:
    causes = [f"{column['name']}: {column['cause'] or 'changed'}" for column in mismatch["columns"]]
    return f"{mismatch['target']} differs from {mismatch['source']}: {', '.join(mismatch['kinds'] + causes)}"


def main(servers: str, registry_url: str, how_many: str | None = None) -> None:
    deserialize = AvroDeserializer(SchemaRegistryClient({"url": registry_url}))
    consumer = Consumer(
        {
            "bootstrap.servers": servers,
            "group.id": "mismatch-example",
            "auto.offset.reset": "earliest",
            "enable.auto.commit": False,
        }
    )
    consumer.subscribe([TOPIC])
    seen: set[tuple[str, int]] = set()
    try:
        while how_many is None or len(seen) < int(how_many):
            message = consumer.poll(1.0)
            if message is None or message.error():
                continue
            mismatch: Any = deserialize(message.value(), SerializationContext(TOPIC, MessageField.VALUE))
            # Delivery is at least once. A real consumer would keep these in a store, for a limited time.
            key = (mismatch["comparisonId"], mismatch["attempt"])
            if key not in seen:
                seen.add(key)
                print(line_for(mismatch), flush=True)
            consumer.commit(message=message, asynchronous=False)
    finally:
        consumer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
