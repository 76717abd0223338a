"""Makes Surefoot's calls again through Weave's own client, and prints the statuses that each query finds."""

import json
import os
import sys

os.environ["WANDB_ERROR_REPORTING"] = "false"

from weave.trace_server_bindings.remote_http_trace_server import RemoteHTTPTraceServer

url, key, file = sys.argv[1:]
server = RemoteHTTPTraceServer(url, should_batch=False)
server.set_auth(("api", key))
found = []
for path, _, body in json.load(open(file)):
    if path == "/feedback/create":
        server.feedback_create(body)
    else:
        query = {**body, "query": {"expr": body["query"]["$expr"]}}
        calls = server.calls_query_stream(query)
        found.append([call.attributes["otel_span"]["attributes"]["surefoot"]["status"] for call in calls])
print(json.dumps(found))
