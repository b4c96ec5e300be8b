"""The content security policy: no inline script, and nothing from another host."""

from urllib.parse import urlsplit

from .accounts import NIDENT_OIDC_ISSUER

# Browsers hold a form's redirects to the policy too, and a provider may pass on to any host.
_issuer = urlsplit(NIDENT_OIDC_ISSUER)
_sign_in_hosts = ["https:", f"{_issuer.scheme}://{_issuer.netloc}"] if NIDENT_OIDC_ISSUER else []

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "script-src": ["'self'"],
        # Charts and bars size themselves with inline styles, which can load nothing from outside.
        "style-src": ["'self'", "'unsafe-inline'"],
        "img-src": ["'self'", "data:", "blob:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'", *_sign_in_hosts],
        "frame-ancestors": ["'none'"],
    }
}
