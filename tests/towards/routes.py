"""Who may use each route, by its name. test_access.py fails on a route that has no row here.

A row gives the least that each method needs. An address takes its ids from world.py by their names; `path` overrides
them, and `query` and `body` add what the route cannot do without. In all three, "{name}" stands for such an id.
"""

from dataclasses import dataclass, field

ANYONE, ACCOUNT, ANNOTATOR, ADJUDICATOR, OWNER = range(5)


@dataclass(frozen=True)
class Route:
    get: int | None = None
    post: int | None = None
    put: int | None = None
    patch: int | None = None
    delete: int | None = None
    path: dict = field(default_factory=dict)
    query: dict = field(default_factory=dict)
    body: dict = field(default_factory=dict)
    # It names something that is one person's own, and for everyone else does not exist.
    belongs_to: str = ""


TARGET = {"target": "{target_id}"}
DRAFT = {"import_id": "{draft_id}"}

PAGES = {
    "home": Route(get=ACCOUNT),
    "projects": Route(get=ACCOUNT, post=ACCOUNT),
    "welcome": Route(get=ANYONE, post=ANYONE, path={"token": "spent"}),
    "invitation": Route(get=ANYONE, post=ANYONE, path={"token": "{invitation}"}),
    "sign-in": Route(get=ANYONE, post=ANYONE),
    "sign-out": Route(post=ANYONE),
    "password": Route(get=ACCOUNT, post=ACCOUNT),
    "password-reset": Route(get=ANYONE, post=ANYONE, path={"uidb64": "MQ", "token": "spent"}),
    "accounts": Route(get=OWNER, post=OWNER, body={"username": "annotator"}),  # As the first account.
    "health": Route(get=ANYONE),
    "tokens": Route(get=ACCOUNT, post=ACCOUNT),
    "revoke-token": Route(post=ACCOUNT),
    "api": Route(get=ANYONE),
    "api-docs": Route(get=ANYONE),
    "api-subject": Route(get=ANYONE, path={"name": "batches"}),
    # The project and its people
    "project": Route(get=ANNOTATOR),
    "project-settings": Route(get=OWNER, post=OWNER),
    "jobs": Route(get=ADJUDICATOR),
    "job": Route(get=ADJUDICATOR, post=OWNER),
    "people": Route(get=OWNER, post=OWNER),
    "member": Route(post=OWNER, body={"role": "2"}),
    "withdraw-invitation": Route(post=OWNER),
    # Corpus
    "corpus": Route(get=ADJUDICATOR, query={"q": "zorp"}),
    "match-count": Route(get=ADJUDICATOR, query=TARGET),
    "item": Route(get=ADJUDICATOR),
    "item-evidence": Route(get=ADJUDICATOR, query={"model": "{model_id}"}),
    "targets": Route(get=ADJUDICATOR, post=OWNER),
    "target": Route(get=ADJUDICATOR, post=OWNER),
    "target-terms": Route(get=ADJUDICATOR, post=OWNER),
    "target-suggestions": Route(get=OWNER),
    "delete-target": Route(post=OWNER),
    "import": Route(get=OWNER, post=OWNER),
    "one-import": Route(get=OWNER, post=OWNER, path=DRAFT),
    "undo-import": Route(post=OWNER, path=DRAFT),
    "rejected-rows": Route(get=OWNER),
    "export": Route(get=ADJUDICATOR, query=TARGET),
    "export-count": Route(get=ADJUDICATOR, query=TARGET),
    "export-file": Route(get=ADJUDICATOR, path={"name": "judgments", "format": "csv"}, query=TARGET),
    "erase": Route(get=OWNER, post=OWNER),
    # Label
    "label": Route(get=ANNOTATOR),
    "label-queue": Route(post=ANNOTATOR),
    "retry-skipped": Route(post=ANNOTATOR),
    "answers": Route(get=ANNOTATOR, query={"annotator": "{annotator_id}"}),
    "team": Route(get=ADJUDICATOR),
    "batches": Route(get=ADJUDICATOR),
    "new-batch": Route(get=OWNER, post=OWNER),
    "item-count": Route(get=OWNER, query=TARGET),
    "first-sample": Route(post=OWNER),
    "batch": Route(get=ADJUDICATOR, post=OWNER),
    "pause-batch": Route(post=OWNER),
    "delete-batch": Route(post=OWNER),
    "gold": Route(get=ADJUDICATOR),
    "gold-item": Route(get=ADJUDICATOR, post=ADJUDICATOR),
    "guidelines": Route(get=ANNOTATOR),
    "guidelines-version": Route(get=ANNOTATOR, path={"version": 1}),
    "edit-guidelines": Route(get=OWNER, post=OWNER),
    # Agreement
    "agreement": Route(get=ADJUDICATOR, query={"batch": "{batch_id}"}),
    "agreement-items": Route(get=ADJUDICATOR, query=TARGET),
    "agreement-people": Route(get=ADJUDICATOR),
    "agreement-person": Route(get=ADJUDICATOR),
    "agreement-pair": Route(get=ADJUDICATOR),
    "agreement-words": Route(get=ADJUDICATOR),
    "agreement-chart": Route(get=ADJUDICATOR, path={"name": "answers"}),
    "agreement-report": Route(get=ADJUDICATOR),
    "adjudicate": Route(get=ADJUDICATOR, query={"last": "{item_id}"}),
    "adjudicate-item": Route(get=ADJUDICATOR, post=ADJUDICATOR, body={"label": "neutral"}),
    "final-label-rule": Route(post=OWNER),
    # Models
    "models": Route(get=ADJUDICATOR, post=OWNER),
    "model": Route(get=ADJUDICATOR),
    "delete-model": Route(post=OWNER),
    "add-checkpoint": Route(get=ADJUDICATOR, post=OWNER),
    "upload-model": Route(get=ADJUDICATOR, post=OWNER),
    "compare-models": Route(post=OWNER),
    "download-model": Route(get=OWNER),
    "pick-items": Route(post=OWNER),
    "try-sentence": Route(post=ADJUDICATOR),
    "word-model": Route(get=ADJUDICATOR, post=OWNER),
    "find-words": Route(post=OWNER),
    "delete-word-model": Route(post=OWNER),
    # Errors
    "errors": Route(get=ADJUDICATOR),
    "error-list": Route(get=ADJUDICATOR),
    "mislabelled": Route(get=ADJUDICATOR),
    "compare-runs": Route(get=ADJUDICATOR),
    "error": Route(get=ADJUDICATOR),
    "tag-error": Route(post=ADJUDICATOR),
    "similar-items": Route(get=ADJUDICATOR),
    "error-chart": Route(get=ADJUDICATOR, path={"name": "calibration"}),
    "error-table": Route(get=ADJUDICATOR, path={"name": "slices"}),
    "draw-learning-curve": Route(post=OWNER),
    "word-errors": Route(get=ADJUDICATOR),
    # Graph
    "graph": Route(get=ADJUDICATOR, query=TARGET),
    "graph-linked": Route(get=ADJUDICATOR),
    "graph-item": Route(get=ADJUDICATOR),
    "graph-context": Route(get=ADJUDICATOR),
    "graphml": Route(get=ADJUDICATOR),
    "classify": Route(post=OWNER, body={"model": "{model_id}"}),
    # Results
    "results": Route(get=ADJUDICATOR),
    "results-target": Route(get=ADJUDICATOR, query=TARGET),
    "results-typical": Route(get=ADJUDICATOR, query=TARGET),
    "results-tweets": Route(get=ADJUDICATOR, query=TARGET),
    "results-chart": Route(get=ADJUDICATOR),
    "results-table": Route(get=ADJUDICATOR, query=TARGET),
    "results-report": Route(get=ADJUDICATOR),
    "results-find": Route(post=ADJUDICATOR),
    "results-draw": Route(post=OWNER, body=TARGET | {"size": "1"}),
    "target-words": Route(get=ADJUDICATOR),
    "word-tweets": Route(get=ADJUDICATOR, query={"word": "love"}),
}

API = {
    "api-schema": Route(get=ANYONE),
    "api-get_account": Route(get=ACCOUNT),
    "api-list_projects": Route(get=ACCOUNT, post=ACCOUNT),
    "api-get_project": Route(get=ANNOTATOR, patch=OWNER, delete=OWNER),
    "api-list_annotators": Route(get=ADJUDICATOR),
    "api-get_progress": Route(get=ADJUDICATOR),
    "api-list_members": Route(get=OWNER),
    "api-change_role": Route(patch=OWNER, delete=OWNER, body={"role": "adjudicator"}),
    "api-invite": Route(post=OWNER, body={"role": "annotator"}),
    "api-withdraw_invitation": Route(delete=OWNER),
    "api-list_jobs": Route(get=ADJUDICATOR),
    "api-get_job": Route(get=ADJUDICATOR),
    "api-cancel_job": Route(post=OWNER),
    "api-list_imports": Route(get=OWNER, post=OWNER),
    "api-get_import": Route(get=OWNER, delete=OWNER),
    "api-preview_import": Route(get=OWNER, put=OWNER, path=DRAFT),
    "api-start_import": Route(post=OWNER, path=DRAFT),
    "api-list_rejected_rows": Route(get=OWNER),
    "api-list_targets": Route(get=ADJUDICATOR, post=OWNER, body={"name": "Blix"}),
    "api-get_target": Route(get=ADJUDICATOR, patch=OWNER, delete=OWNER, body={"aliases": []}),
    "api-list_tweets": Route(get=ADJUDICATOR, query=TARGET),
    "api-erase_tweets": Route(post=OWNER),
    "api-list_items": Route(get=ADJUDICATOR, query={"source": "{import_id}"}),
    "api-get_item": Route(get=ADJUDICATOR),
    "api-get_guidelines": Route(get=ANNOTATOR, put=OWNER, body={"text": "Be kind.", "based_on": 1}),
    "api-list_gold": Route(get=ADJUDICATOR),
    "api-make_gold": Route(
        put=ADJUDICATOR, delete=ADJUDICATOR, path={"item_id": "{gold_id}"}, body={"label": "neutral"}
    ),
    "api-list_batches": Route(get=ADJUDICATOR, post=OWNER, body={"size": 1, "targets": ["{target_id}"]}),
    "api-batch_search": Route(post=OWNER, body={"name": "Found", "search": TARGET}),
    "api-batch_items": Route(post=OWNER, body={"name": "Chosen", "items": ["{item_id}"]}),
    "api-pick_batch": Route(post=OWNER, body={"model": "{model_id}"}),
    "api-get_batch": Route(get=ADJUDICATOR, patch=OWNER, delete=OWNER),
    "api-list_batch_items": Route(get=ADJUDICATOR),
    "api-deal_items": Route(post=ANNOTATOR),
    "api-skip_item": Route(post=ANNOTATOR, path={"item_id": "{leased_id}"}, belongs_to="annotator"),
    "api-retry_skipped": Route(post=ANNOTATOR),
    "api-list_own_answers": Route(get=ANNOTATOR, post=ANNOTATOR, body={"item": "{leased_id}", "label": "neutral"}),
    "api-withdraw_answer": Route(delete=ANNOTATOR, belongs_to="annotator"),
    "api-list_judgments": Route(get=ADJUDICATOR, query={"annotator": "{second_id}"}),
    "api-get_agreement": Route(get=ADJUDICATOR, query=TARGET),
    "api-list_disagreements": Route(get=ADJUDICATOR, query={"batch": "{batch_id}"}),
    "api-list_decisions": Route(get=ADJUDICATOR, post=ADJUDICATOR, body={"item": "{item_id}", "label": "neutral"}),
    "api-list_models": Route(get=ADJUDICATOR, post=OWNER, body={"kind": "paper"}),
    "api-add_checkpoint": Route(post=OWNER),
    "api-upload_model": Route(post=OWNER),
    "api-get_comparison": Route(get=ADJUDICATOR, post=OWNER),
    "api-get_model": Route(get=ADJUDICATOR, delete=OWNER),
    "api-download_model": Route(get=OWNER),
    "api-classify_texts": Route(post=ADJUDICATOR, body={"texts": [{"text": "Fine", "target": "it"}]}),
    "api-get_word_model": Route(get=ADJUDICATOR, post=OWNER, delete=OWNER),
    "api-find_words": Route(post=OWNER),
    "api-list_runs": Route(get=ADJUDICATOR, post=OWNER, body={"model": "{model_id}"}),
    "api-get_run": Route(get=ADJUDICATOR),
    "api-list_predictions": Route(get=ADJUDICATOR, query=TARGET),
    "api-get_graph": Route(get=ADJUDICATOR),
    "api-list_changes": Route(get=ADJUDICATOR, query=TARGET),
    "api-explain_item": Route(get=ADJUDICATOR),
    "api-get_shares": Route(get=ADJUDICATOR, query=TARGET),
    "api-export": Route(get=ADJUDICATOR, query=TARGET | {"what": "judgments"}),
}
