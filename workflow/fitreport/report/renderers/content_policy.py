"""The Content-Security-Policy, by which a browser loads nothing for the report and runs no script but ours."""

import hashlib
import re
from base64 import b64encode

SCRIPT = re.compile(r"<script\b([^>]*)>(.*?)</script>", re.S)
NO_SCRIPTS = "script-src 'none'"
POLICY = (
    f"default-src 'none'; {NO_SCRIPTS}; style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; "
    "form-action 'none'"
)
UNGOVERNED = re.compile(r"<(meta|link|iframe|frame)[\s/>]", re.I)
"""Elements that reach the network whatever the policy says: by a redirect, or a connection opened in advance."""


def allowing_scripts(page: str, trusted: str) -> str:
    """Widens the policy of `page` to let it run the scripts of the page `trusted`, known by their hashes."""
    scripts = dict.fromkeys(text for attributes, text in SCRIPT.findall(_body(trusted)) if "json" not in attributes)
    hashes = [f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'" for text in scripts]
    return page.replace(NO_SCRIPTS, f"script-src {' '.join(hashes)}", 1) if hashes else page


def ungoverned_element(page: str) -> str | None:
    found = UNGOVERNED.search(_body(page))
    return found[1] if found else None


def _body(page: str) -> str:
    return page.partition("</head>")[2]
