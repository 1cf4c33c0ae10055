"""Publishes a TableLoaded with Confluent's own client and prints the MismatchExplained that follows, as JSON.

Usage: confluent_round_trip.py BOOTSTRAP_SERVERS REGISTRY_URL TABLE_LOADED_AVSC TABLE LOAD_ID
"""

import json
import sys
import time
from pathlib import Path

from confluent_kafka import Consumer, Producer
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

LOADED = "loadproof.table-loaded"
EXPLAINED = "loadproof.mismatch-explained"


def main(servers: str, registry_url: str, schema_file: str, table: str, load_id: str) -> int:
    registry = SchemaRegistryClient({"url": registry_url})
    serialize = AvroSerializer(registry, Path(schema_file).read_text(encoding="utf-8"))
    producer = Producer({"bootstrap.servers": servers})
    event = {"table": table, "loadId": load_id, "batchId": "from-python"}
    producer.produce(LOADED, serialize(event, SerializationContext(LOADED, MessageField.VALUE)))
    producer.flush(30)

    deserialize = AvroDeserializer(registry)
    consumer = Consumer({"bootstrap.servers": servers, "group.id": load_id, "auto.offset.reset": "earliest"})
    consumer.subscribe([EXPLAINED])
    deadline = time.monotonic() + 90
    try:
        while time.monotonic() < deadline:
            message = consumer.poll(0.5)
            if message is None or message.error():
                continue
            outcome = deserialize(message.value(), SerializationContext(EXPLAINED, MessageField.VALUE))
            if outcome["loadId"] == load_id:
                print(json.dumps(outcome, default=str))
                return 0
    finally:
        consumer.close()
    print(f"No MismatchExplained arrived for {load_id}.", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
