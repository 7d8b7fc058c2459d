"""One file from an address, with a few more tries when the server is busy."""

import logging
import time
from collections.abc import Callable
from pathlib import Path

import pooch
import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from imbal.datasets.store import Bar

SECONDS_TO_ANSWER = 30
PAUSES = (1, 2, 4)  # seconds before each further try, unless the server asks for others
LONGEST_PAUSE = 120
BUSY = (408, 429, 500, 502, 503, 504)
HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; imbal)"}  # one host refuses Python's own
log = logging.getLogger(__name__)


def download(url: str, path: Path, progress: Callable[[str], Bar] | None) -> None:
    for usual in PAUSES:
        try:
            return _try_once(url, path, progress)
        except requests.RequestException as error:
            if (seconds := _pause(error, usual)) is None:
                raise
            log.warning("%s: %s. Trying again in %d s.", path.name, reason_of(error), seconds)
            time.sleep(seconds)
    return _try_once(url, path, progress)


def _try_once(url: str, path: Path, progress: Callable[[str], Bar] | None) -> None:
    bar = progress(path.name) if progress else None
    try:
        pooch.HTTPDownloader(progressbar=bar or False, timeout=SECONDS_TO_ANSWER, headers=HEADERS)(url, str(path), None)
    finally:
        if bar:
            bar.close()


def _pause(error: requests.RequestException, usual: float) -> float | None:
    """How long to wait before the next try, or None if that would not help."""
    if error.response is None:
        broke_off = isinstance(error, requests.exceptions.ChunkedEncodingError)
        return usual if broke_off or isinstance(_first_cause(error), ConnectionResetError) else None
    if error.response.status_code not in BUSY:
        return None
    try:
        asked = Retry().parse_retry_after(error.response.headers.get("Retry-After", ""))
    except InvalidHeader:
        return usual
    return asked if asked <= LONGEST_PAUSE else None


def is_unreachable(error: OSError) -> bool:
    return isinstance(error, requests.ConnectionError | requests.Timeout)


def reason_of(error: Exception) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        wait = error.response.headers.get("Retry-After")
        answer = f"the server answered {error.response.status_code} {error.response.reason}"
        return f"{answer} (Retry-After: {wait})" if wait else answer
    reasons = {
        requests.exceptions.SSLError: "the secure connection (TLS) failed",
        requests.exceptions.ProxyError: "the proxy failed",
        requests.exceptions.ChunkedEncodingError: "the transfer broke off",
        requests.Timeout: f"no answer in {SECONDS_TO_ANSWER} seconds",
        requests.ConnectionError: "no connection",
    }
    reason = next((words for kind, words in reasons.items() if isinstance(error, kind)), None)
    return f"{reason} ({_first_cause(error)})" if reason else str(error)


def _first_cause(error: BaseException) -> BaseException:
    """What the system said, beneath the layers of requests and urllib3."""
    cause = error.__cause__ or error.__context__
    return _first_cause(cause) if cause else error
