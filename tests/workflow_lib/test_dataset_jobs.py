import json
from pathlib import Path

import yaml

from pdesift.reading.options import ReadOptions
from workflow.lib.planning.dataset_jobs import DatasetJobs

SCHEMA = Path(__file__).parents[2] / "workflow" / "schemas" / "config.schema.yaml"


def test_the_schema_has_every_reading_option():
    entry = yaml.safe_load(SCHEMA.read_text())["properties"]["datasets"]["additionalProperties"]
    assert entry["properties"]["read"]["properties"].keys() == ReadOptions.__annotations__.keys()


def test_dates_become_text_and_listed_positions_are_inputs():
    text = "soil: {read: {select: {t: [2016-06-01, null]}, coords: {x: depths.csv}}}"
    jobs = DatasetJobs(yaml.safe_load(text))
    assert json.dumps(jobs.reading("soil")["select"]) == '{"t": ["2016-06-01", null]}'
    assert jobs.coordinate_files("soil") == ["depths.csv"]
