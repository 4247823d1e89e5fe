"""The token, the cookie that stands for it in a browser, and the limit on guessing either."""

import hmac
import math
import time
from collections.abc import Hashable
from typing import Any

from fastapi import Request

from puzzlemill.web import settings
from puzzlemill.web.proxy import client_of

COOKIE = "puzzlemill_session"
COOKIE_SECONDS = 30 * 86_400
MOST_REMEMBERED = 10_000  # clients, and cookies


class TooManyGuesses(Exception):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"too many wrong tokens from this address; try again in {seconds} s")
        self.headers = {"Retry-After": str(seconds)}


class Sessions:
    """A client over its limit is refused even the right token, or it could go on guessing."""

    def __init__(self, token: str) -> None:
        self._token = token.encode(errors="surrogateescape")
        self._guesses: dict[str, dict[Hashable, float]] = {}  # when each is forgotten, by client
        self._good_cookies: dict[str, None] = {}

    def is_signed_in(self, request: Request) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            # Sending one outdated token again and again, as scripts do, is a single guess.
            return self._judge(request, self._is_token(given.encode("latin-1")), hash(given))
        if not (cookie := request.cookies.get(COOKIE)):
            return False
        expiry = cookie.partition(".")[0]
        # A forged cookie tests a token too. One that was good before is let past the limit, so
        # that a guesser signs out nobody who shares its address.
        if cookie not in self._good_cookies:
            is_right = hmac.compare_digest(cookie.encode(), self._signed(expiry).encode())
            if not self._judge(request, is_right, hash(cookie)):
                return False
            _remember(self._good_cookies, cookie, None)
        return int(expiry) > time.time()

    def sign_in(self, request: Request, given: bytes) -> str | None:
        """A cookie, for the right token. It does not hold the token, and a new token voids it."""
        if not self._judge(request, self._is_token(given), object()):
            return None
        cookie = self._signed(str(int(time.time()) + COOKIE_SECONDS))
        _remember(self._good_cookies, cookie, None)
        return cookie

    def _judge(self, request: Request, is_right: bool, guess: Hashable) -> bool:
        client, now = client_of(request.scope), time.monotonic()
        recent = {old: end for old, end in self._guesses.get(client, {}).items() if end > now}
        if len(recent) >= settings.MOST_GUESSES:
            raise TooManyGuesses(math.ceil(min(recent.values()) - now))
        if not is_right:
            _remember(self._guesses, client, {**recent, guess: now + settings.GUESS_SECONDS})
        return is_right

    def _is_token(self, given: bytes) -> bool:
        return hmac.compare_digest(given.strip(), self._token)

    def _signed(self, expiry: str) -> str:
        return f"{expiry}.{hmac.digest(self._token, expiry.encode(), 'sha256').hex()}"


def _remember(memory: dict[str, Any], key: str, value: object) -> None:
    memory.pop(key, None)
    memory[key] = value
    if len(memory) > MOST_REMEMBERED:
        del memory[next(iter(memory))]
