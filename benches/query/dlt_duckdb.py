"""Loads the charges into DuckDB with dlt's REST source, then asks in SQL."""

import json
import os
import sys
from tempfile import TemporaryDirectory

import dlt
from dlt.sources.rest_api import rest_api_source


def sums(url: str, folder: str) -> dict[str, int]:
    paginator = {
        "type": "cursor",
        "cursor_path": "data[-1].id",
        "cursor_param": "starting_after",
        "has_more_path": "has_more",
    }
    endpoint = {"path": "v1/charges", "params": {"limit": 100}, "data_selector": "data", "paginator": paginator}
    client = {"base_url": url, "auth": {"type": "bearer", "token": "sk_test"}}
    source = rest_api_source({"client": client, "resources": [{"name": "charges", "endpoint": endpoint}]})
    database = dlt.destinations.duckdb(f"{folder}/account.duckdb")
    pipeline = dlt.pipeline("benchmark", pipelines_dir=folder, destination=database, dataset_name="stripe")
    pipeline.run(source)
    with pipeline.sql_client() as sql:
        return dict(sql.execute_sql("SELECT currency, sum(amount) FROM charges WHERE status = 'succeeded' GROUP BY 1"))


if __name__ == "__main__":
    with TemporaryDirectory() as work:
        print(flush=True)
        print(json.dumps(sums(os.environ["API_BASE_URL"], work)), flush=True)
        sys.stdin.read()
