"""Mastodon's replies name their parent by its id on one server. This gives them the parent's global id."""

from annotate.bulk import CHUNK, chunks, update_rows
from annotate.models import Project, Tweet
from annotate.readers.mastodon import LOCAL_ID


def link_mastodon_replies(project: Project) -> None:
    statuses = project.tweets.filter(meta__has_key=LOCAL_ID)
    waiting = list(statuses.exclude(reply_to="").exclude(reply_to__contains=":").values_list("reply_to", "pk"))
    wanted = {local_id for local_id, _ in waiting}
    global_ids = {
        str(meta[LOCAL_ID]): post_id
        for meta, post_id in (statuses.values_list("meta", "post_id").iterator(CHUNK) if wanted else ())
        if str(meta[LOCAL_ID]) in wanted
    }
    for rows in chunks((global_ids[local_id], pk) for local_id, pk in waiting if local_id in global_ids):
        update_rows(Tweet, ["reply_to"], rows)
