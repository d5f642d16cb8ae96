"""The embedded server's process. It reads its orders from stdin, and ends when stdin closes."""

import json
import os
import sys

CONTEXT_TOKENS = 4096
PROMPT_CACHE_MIB = 1024


def main() -> None:
    import xllamacpp

    orders = json.loads(sys.stdin.readline())
    # llama.cpp prints to stdout too; the parent is to read nothing there but the address.
    parent = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    llama = vars(xllamacpp)  # the extension module has no type information
    params = llama["CommonParams"]()
    params.model.path = orders["model"]
    params.hostnames, params.port = ["127.0.0.1"], 0
    params.api_keys = [orders["key"]]
    params.cors_origins, params.cors_origins_explicit = "http://showonce.invalid", True
    params.cors_credentials = params.ui = params.endpoint_slots = params.warmup = False
    params.n_ctx, params.n_parallel, params.cache_ram_mib = CONTEXT_TOKENS, 1, PROMPT_CACHE_MIB
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = orders["threads"]
    params.enable_reasoning = 0
    params.default_template_kwargs = {"enable_thinking": "false"}
    params.verbosity = 1  # errors only
    server = llama["Server"](params)

    print(server.listening_address, file=parent, flush=True)
    sys.stdin.read()  # returns when the parent closes the pipe or dies, however it dies
    os._exit(0)  # without waiting for a reply that nobody will read


if __name__ == "__main__":
    main()
