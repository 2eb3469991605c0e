"""Signs tokens shaped like Google's, with keys made for the test run."""

import time
from functools import cache

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa

FIREBASE_PROJECT = "demo-picoline"
GOOGLE_AUDIENCE = "https://picoline.example"
IAP_AUDIENCE = "/projects/1/locations/europe-west1/services/api"
KINDS = {
    "firebase": ("RS256", f"https://securetoken.google.com/{FIREBASE_PROJECT}", FIREBASE_PROJECT),
    "google": ("RS256", "https://accounts.google.com", GOOGLE_AUDIENCE),
    "iap": ("ES256", "https://cloud.google.com/iap", IAP_AUDIENCE),
}


@cache
def private_key(algorithm, owner):
    if algorithm == "RS256":
        return rsa.generate_private_key(public_exponent=65537, key_size=2048)
    return ec.generate_private_key(ec.SECP256R1())


def key_set(owner="google"):
    return {
        "keys": [
            jwt.get_algorithm_by_name(name).to_jwk(private_key(name, owner).public_key(), as_dict=True)
            | {"kid": f"{owner}-{name}", "alg": name}
            for name in ("RS256", "ES256")
        ]
    }


def signed_headers(kind, *, signer="google", kid=None, algorithm=None, **changes):
    """Request headers for ada@example.org. A claim changed to None is left out."""
    usual_algorithm, issuer, audience = KINDS[kind]
    algorithm, moment = algorithm or usual_algorithm, int(time.time())
    claims = {
        "iss": issuer,
        "aud": audience,
        "sub": f"{kind}-1",
        "iat": moment,
        "exp": moment + 600,
        "email": "ada@example.org",
        "email_verified": None if kind == "iap" else True,
    }
    key = {"none": None, "HS256": "s" * 32}.get(algorithm, private_key(algorithm, signer))
    token = jwt.encode(
        {name: value for name, value in (claims | changes).items() if value is not None},
        key,
        algorithm,
        headers={"kid": kid or f"{signer}-{algorithm}"},
    )
    return {"x-goog-iap-jwt-assertion": token} if kind == "iap" else {"authorization": f"Bearer {token}"}
