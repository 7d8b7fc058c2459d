"""One file from an address, with a few more tries when the server is busy or the transfer breaks off."""

import logging
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import requests
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry

SECONDS_TO_ANSWER = 30
PAUSES = (1, 2, 4)  # seconds before each further try, unless the server asks for others
LONGEST_PAUSE = 120
BUSY = (408, 429, 500, 502, 503, 504)
BLOCK_BYTES = 2**16
GZIP_ENDINGS = (".gz", ".tgz")
HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; imbal)"}  # one host refuses Python's own
log = logging.getLogger(__name__)

# Is given a file's blocks, its name and its size if that is known. It passes the blocks on, and shows how far they are.
Progress = Callable[[Iterable[bytes], str, int | None], Iterable[bytes]]


class TransferBrokeOff(requests.RequestException):
    """The server answered, so it can be reached, but the file did not arrive whole."""


def download(url: str, path: Path, check: Callable[[Path], object], progress: Progress | None) -> None:
    """Write what the address gives to the path, and `check` it. Raises the last try's error if none succeeds."""
    for usual_pause in PAUSES:
        try:
            return _try_once(url, path, check, progress)
        except requests.RequestException as error:
            seconds = _pause_after(error, usual_pause)
            if seconds is None:
                raise
            log.warning("%s: %s. Trying again in %d s.", path.name, reason_of(error), seconds)
            time.sleep(seconds)
    return _try_once(url, path, check, progress)


def _try_once(url: str, path: Path, check: Callable[[Path], object], progress: Progress | None) -> None:
    # Some servers declare a .gz file's own compression as the transfer's, and undoing that would give another file.
    is_gzip = path.suffix.lower() in GZIP_ENDINGS
    headers = HEADERS | {"Accept-Encoding": "identity"} if is_gzip else HEADERS
    with requests.get(url, headers=headers, timeout=SECONDS_TO_ANSWER, stream=True) as response:
        response.raise_for_status()
        length = response.headers.get("Content-Length", "")
        blocks: Iterable[bytes] = response.raw.stream(BLOCK_BYTES, decode_content=not is_gzip)
        if progress:
            blocks = progress(blocks, path.name, int(length) if length.isdecimal() else None)
        try:
            with path.open("wb") as file:
                file.writelines(blocks)
        except HTTPError as error:
            raise TransferBrokeOff from error
    try:
        check(path)
    except Exception as error:
        if length or response.raw.chunked:
            raise
        raise TransferBrokeOff from error  # the server marked no end, so only the check can tell that it is missing


def _pause_after(error: requests.RequestException, usual: float) -> float | None:
    """How long to wait before the next try, or None if that would not help."""
    if error.response is None:
        was_reached = isinstance(error, TransferBrokeOff | requests.ReadTimeout)
        return usual if was_reached or isinstance(_first_cause(error), ConnectionResetError) else None
    if error.response.status_code not in BUSY:
        return None
    try:
        asked = Retry().parse_retry_after(error.response.headers.get("Retry-After", ""))
    except InvalidHeader:
        return usual
    return asked if asked <= LONGEST_PAUSE else None


def is_unreachable(error: OSError) -> bool:
    """Whether the host gave no answer at all, so that its other files need not be tried."""
    return isinstance(error, requests.ConnectionError | requests.Timeout)


def reason_of(error: Exception) -> str:
    """Why a download failed, in words for the user."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        wait = error.response.headers.get("Retry-After")
        answer = f"the server answered {error.response.status_code} {error.response.reason}"
        return f"{answer} (Retry-After: {wait})" if wait else answer
    reasons = {
        TransferBrokeOff: "the transfer broke off",
        requests.exceptions.SSLError: "the secure connection (TLS) failed",
        requests.exceptions.ProxyError: "the proxy failed",
        requests.Timeout: f"no answer in {SECONDS_TO_ANSWER} seconds",
        requests.ConnectionError: "no connection",
    }
    for kind, words in reasons.items():
        if isinstance(error, kind):
            return f"{words} ({_first_cause(error)})"
    return str(error)


def _first_cause(error: BaseException) -> BaseException:
    """What the system said, beneath the layers of requests and urllib3."""
    cause = error.__cause__ or error.__context__
    return _first_cause(cause) if cause else error
