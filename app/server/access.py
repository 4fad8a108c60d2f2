"""Who is a researcher: the token or password, the cookie it earns, and a limit on guessing."""

import hmac
import math
import time
from collections import deque
from collections.abc import Mapping

from storyjury.db.server_settings import get_secret, set_setting
from storyjury.db.workspace import Workspace

SESSION_SECONDS = 14 * 24 * 3600
VISITOR_COOKIE = "storyjury-visitor"  # Tells apart the browsers that share an open link.
_WINDOW_SECONDS = 60
_FAILURES_PER_ADDRESS = 5
_FAILURES_IN_ALL = 60


def researcher_token(workspace: Workspace) -> str:
    return get_secret(workspace, "token")


def renew_token(workspace: Workspace) -> None:
    """End the old token and every sign-in, on all replicas."""
    for name in ("token", "cookie key"):
        set_setting(workspace, name, None)


class Access:
    """A configured password takes the token's place."""

    def __init__(self, workspace: Workspace, password: str | None) -> None:
        self._workspace = workspace
        self.password = password
        # Browsers share cookies between ports, so each database needs a name of its own.
        self.cookie_name = f"storyjury-{get_secret(workspace, 'cookie name')[:8]}"

    def accepts(self, attempt: str) -> bool:
        return hmac.compare_digest(_bytes(attempt), _bytes(self._credential()))

    def new_cookie(self) -> str:
        return self._signed(int(time.time()) + SESSION_SECONDS)

    def signed_in(self, cookies: Mapping[str, str]) -> bool:
        cookie = cookies.get(self.cookie_name, "")
        expiry = cookie.partition(".")[0][:12]
        if not expiry.isdecimal() or int(expiry) < time.time():
            return False
        return hmac.compare_digest(_bytes(cookie), _bytes(self._signed(int(expiry))))

    def _credential(self) -> str:
        return self.password or researcher_token(self._workspace)

    def _signed(self, expiry: int) -> str:
        key = _bytes(get_secret(self._workspace, "cookie key"))
        signature = hmac.new(key, _bytes(f"{expiry} {self._credential()}"), "sha256")
        return f"{expiry}.{signature.hexdigest()}"


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


class Throttle:
    """Remembers the last minute's failed tries, by address."""

    def __init__(self) -> None:
        self._failures: deque[tuple[float, str]] = deque()

    def seconds_to_wait(self, address: str) -> int:
        start = time.monotonic() - _WINDOW_SECONDS
        while self._failures and self._failures[0][0] <= start:
            self._failures.popleft()
        own = [when for when, who in self._failures if who == address]
        if len(own) >= _FAILURES_PER_ADDRESS:
            return math.ceil(own[0] - start)
        if len(self._failures) >= _FAILURES_IN_ALL:
            return math.ceil(self._failures[0][0] - start)
        return 0

    def record_failure(self, address: str) -> None:
        self._failures.append((time.monotonic(), address))
