"""Resumable downloads over HTTP, with one connection kept open between files."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO
from urllib.parse import unquote_to_bytes

import requests
from requests.auth import HTTPBasicAuth
from urllib3.exceptions import HTTPError

from periop.errors import PeriopError

CREDENTIALS = re.compile(r"(?:^|(?<=://))([^/:@\s]*):?([^/]*)@")
TIMEOUT_SECONDS = 60  # without a byte


class HttpClient(requests.Session):
    """The only credentials sent are those in the address `server`, and only to that server. ~/.netrc is not read."""

    def __init__(self, server: str) -> None:
        super().__init__()
        login = CREDENTIALS.search(server)
        self.server = CREDENTIALS.sub("", server).rstrip("/")
        self.auth = HTTPBasicAuth(*map(unquote_to_bytes, login.groups())) if login else lambda request: request
        self.headers["Accept-Encoding"] = "identity"
        self.max_redirects = 5

    def rebuild_auth(self, prepared_request: Any, response: Any) -> None:
        if self.should_strip_auth(response.request.url, prepared_request.url):
            prepared_request.headers.pop("Authorization", None)

    def rebuild_proxies(self, prepared_request: Any, proxies: Any) -> Any:
        return super().rebuild_proxies(prepared_request, {})  # so that no_proxy holds after a redirect too

    def download(self, url: str, stream: BinaryIO, report: Callable[[int, int], None]) -> None:
        """Append to `stream` what it lacks of `url`. `report` is told the bytes so far, and of how many or else 0."""
        headers = {"Range": f"bytes={stream.tell()}-"} if stream.tell() else {}
        verify = os.environ.get("SSL_CERT_FILE") or True
        with _network_errors(url):
            response = self.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS, verify=verify)
        with response:
            if headers and response.status_code == requests.codes.range_not_satisfiable:
                return
            if not response.ok:
                raise _failure(url, f"the server answered {response.status_code} {response.reason}")
            if response.status_code != requests.codes.partial_content:  # the whole file follows
                stream.truncate(stream.seek(0))
            total = stream.tell() + response.raw.length_remaining if response.raw.length_remaining else 0
            while True:
                with _network_errors(url):  # not decoded: some servers call a .gz file gzip-encoded
                    block = response.raw.read1(1 << 20, decode_content=False)
                if not block:
                    return
                stream.write(block)
                report(stream.tell(), total)


@contextmanager
def _network_errors(url: str) -> Iterator[None]:
    try:
        yield
    except (OSError, HTTPError, ValueError) as error:
        cause: BaseException = error
        while earlier := cause.__cause__ or (None if cause.__suppress_context__ else cause.__context__):
            cause = earlier
        place = "the proxy failed: " * isinstance(error, requests.exceptions.ProxyError)
        raise _failure(url, place + CREDENTIALS.sub("", str(cause)).rstrip(".")) from None


def _failure(url: str, cause: str) -> PeriopError:
    return PeriopError(f"{url}: {cause}. Check the connection and run this again: it resumes where it stopped.")
