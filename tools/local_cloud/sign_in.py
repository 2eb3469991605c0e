"""Stands in for Identity Platform: serves a throw-away public key, and signs tokens with its private half."""

import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from tools.local_cloud.processes import HOST

_TOKEN_SECONDS = 24 * 3600


class SignIn:
    def __init__(self, project_id: str) -> None:
        self._project_id = project_id
        self._key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
        self._key_id = secrets.token_hex(8)

    def __enter__(self) -> Self:
        public = RSAAlgorithm.to_jwk(self._key.public_key(), as_dict=True)
        keys = json.dumps({"keys": [{**public, "kid": self._key_id, "alg": "RS256", "use": "sig"}]}).encode()

        class Keys(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(keys)))
                self.end_headers()
                self.wfile.write(keys)

            def log_message(self, *_: object) -> None:
                pass

        self._server = ThreadingHTTPServer((HOST, 0), Keys)
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    @property
    def environment(self) -> dict[str, str]:
        return {
            "PICOLINE_FIREBASE_PROJECT": self._project_id,
            "PICOLINE_SIGNING_KEYS_URL": f"http://{HOST}:{self._server.server_port}/keys",
        }

    def token(self, email: str) -> str:
        now = int(time.time())
        claims = {
            "iss": f"https://securetoken.google.com/{self._project_id}",
            "aud": self._project_id,
            "sub": email,
            "email": email,
            "email_verified": True,
            "auth_time": now,
            "iat": now,
            "exp": now + _TOKEN_SECONDS,
        }
        return jwt.encode(claims, self._key, "RS256", headers={"kid": self._key_id})
