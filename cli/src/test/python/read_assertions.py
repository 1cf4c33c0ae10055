"""Builds each event of a JSON array again with OpenLineage's own classes, which must write it just as it was sent."""

import json
import sys
from pathlib import Path

from openlineage.client.event_v2 import InputDataset, Job, Run, RunEvent, RunState
from openlineage.client.generated.data_quality_assertions_dataset import (
    Assertion,
    DataQualityAssertionsDatasetFacet,
)
from openlineage.client.serde import Serde


def without_empty(value: object) -> object:
    """The client writes empty facets and params, which the spec does not require."""
    if isinstance(value, dict):
        return {key: without_empty(member) for key, member in value.items() if member != {}}
    return [without_empty(item) for item in value] if isinstance(value, list) else value


for sent in json.loads(Path(sys.argv[1]).read_text()):
    (table,) = sent["inputs"]
    (assertion,) = [Assertion(**members) for members in table["inputFacets"]["dataQualityAssertions"]["assertions"]]
    facets = {"dataQualityAssertions": DataQualityAssertionsDatasetFacet(assertions=[assertion], producer=sent["producer"])}
    event = RunEvent(
        eventType=RunState(sent["eventType"]),
        eventTime=sent["eventTime"],
        producer=sent["producer"],
        run=Run(**sent["run"]),
        job=Job(**sent["job"]),
        inputs=[InputDataset(table["namespace"], table["name"], facets=facets, inputFacets=facets)],
    )
    assert without_empty(Serde.to_dict(event)) == sent, (Serde.to_dict(event), sent)
    print(table["namespace"], table["name"], assertion.success)
