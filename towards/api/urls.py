"""The URLconf of the API's requests. routing.py says why they have one."""

from django.urls import include, path

from towards import urls as pages
from towards.api import errors
from towards.api.operations import route
from towards.api.schema import SchemaView
from towards.api.subjects import (
    adjudication,
    agreement,
    batches,
    corpus,
    exports,
    graph,
    guidelines,
    imports,
    jobs,
    labelling,
    models,
    people,
    projects,
    runs,
    shares,
    targets,
    words,
)

# In the order of a study, which the reference follows.
IN_PROJECT = [
    route("", get=projects.get_project, patch=projects.change_project, delete=projects.delete_project),
    route("annotators/", get=people.list_annotators),
    route("progress/", get=people.get_progress),
    route("members/", get=people.list_members),
    route("members/<int:membership_id>/", patch=people.change_role, delete=people.remove_member),
    route("invitations/", post=people.invite),
    route("invitations/<int:invitation_id>/", delete=people.withdraw_invitation),
    route("jobs/", get=jobs.list_jobs),
    route("jobs/<int:job_id>/", get=jobs.get_job),
    route("jobs/<int:job_id>/cancel/", post=jobs.cancel_job),
    route("imports/", get=imports.list_imports, post=imports.upload_file),
    route("imports/<int:import_id>/", get=imports.get_import, delete=imports.undo_import),
    route("imports/<int:import_id>/preview/", get=imports.preview_import, put=imports.correct_import),
    route("imports/<int:import_id>/start/", post=imports.start_import),
    route("imports/<int:import_id>/rejected/", get=imports.list_rejected_rows),
    route("targets/", get=targets.list_targets, post=targets.declare_target),
    route(
        "targets/<int:target_id>/", get=targets.get_target, patch=targets.change_target, delete=targets.delete_target
    ),
    route("tweets/", get=corpus.list_tweets),
    route("tweets/erase/", post=corpus.erase_tweets),
    route("items/", get=corpus.list_items),
    route("items/<int:item_id>/", get=corpus.get_item),
    route("guidelines/", get=guidelines.get_guidelines, put=guidelines.revise_guidelines),
    route("gold/", get=guidelines.list_gold),
    route("gold/<int:item_id>/", put=guidelines.make_gold, delete=guidelines.remove_gold),
    route("batches/", get=batches.list_batches, post=batches.draw_batch),
    route("batches/of-search/", post=batches.batch_search),
    route("batches/of-items/", post=batches.batch_items),
    route("batches/picked/", post=batches.pick_batch),
    route("batches/<int:batch_id>/", get=batches.get_batch, patch=batches.change_batch, delete=batches.delete_batch),
    route("batches/<int:batch_id>/items/", get=batches.list_batch_items),
    route("queue/", post=labelling.deal_items),
    route("queue/<int:item_id>/skip/", post=labelling.skip_item),
    route("queue/retry-skipped/", post=labelling.retry_skipped),
    route("answers/", get=labelling.list_own_answers, post=labelling.answer_item),
    route("answers/<int:judgment_id>/", delete=labelling.withdraw_answer),
    route("judgments/", get=labelling.list_judgments),
    route("agreement/", get=agreement.get_agreement),
    route("disagreements/", get=adjudication.list_disagreements),
    route("decisions/", get=adjudication.list_decisions, post=adjudication.decide_item),
    route("models/", get=models.list_models, post=models.train_model),
    route("models/checkpoint/", post=models.add_checkpoint),
    route("models/upload/", post=models.upload_model),
    route("models/comparison/", get=models.get_comparison, post=models.compare_models),
    route("models/<int:model_id>/", get=models.get_model, delete=models.delete_model),
    route("models/<int:model_id>/download/", get=models.download_model),
    route("models/<int:model_id>/classify/", post=models.classify_texts),
    route("word-model/", get=words.get_word_model, post=words.train_word_model, delete=words.delete_word_model),
    route("word-model/find/", post=words.find_words),
    route("runs/", get=runs.list_runs, post=runs.start_run),
    route("runs/<int:run_id>/", get=runs.get_run),
    route("runs/<int:run_id>/predictions/", get=runs.list_predictions),
    route("graph/", get=graph.get_graph),
    route("graph/changes/", get=graph.list_changes),
    route("graph/items/<int:item_id>/", get=graph.explain_item),
    route("shares/", get=shares.get_shares),
    route("export/", get=exports.export),
]

urlpatterns = [
    path("api/schema/", SchemaView.as_view(), name="api-schema"),
    route("api/account/", get=projects.get_account),
    route("api/projects/", get=projects.list_projects, post=projects.start_project),
    path("api/projects/<slug:slug>/", include(IN_PROJECT)),
    # So that `reverse` knows them: jobs and invitations point to pages.
    *pages.urlpatterns,
]

handler400, handler403 = errors.bad_request, errors.forbidden
handler404, handler500 = errors.not_found, errors.server_error
