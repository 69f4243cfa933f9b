import uuid
from datetime import UTC, datetime, timedelta


def main(days):
    due = datetime.now(UTC) + timedelta(days=days)
    return {"id": str(uuid.uuid4()), "due": due.date().isoformat()}
