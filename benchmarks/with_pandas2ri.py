"""The usual way to run a script through rpy2. It embeds R, so it gets a process of its own."""

import json
import sys
import timeit

import pandas as pd
from rpy2 import robjects
from rpy2.robjects import pandas2ri

script, table, calls = sys.argv[1], pd.read_csv(sys.argv[2]), int(sys.argv[3])
source = robjects.r["source"]
converter = robjects.default_converter + pandas2ri.converter


def run():
    with converter.context():
        robjects.globalenv["dataset"] = table
    source(script)
    with converter.context():
        return robjects.globalenv["ads_selected"]


print(json.dumps([min(timeit.repeat(run, number=1, repeat=calls)), run().tolist()]))
