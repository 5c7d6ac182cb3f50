from django.urls import path

from annotate.labelling import batch_views, gold_views, guideline_views, progress_views, queue_views

urlpatterns = [
    path("label/", queue_views.label, name="label"),
    path("label/queue/", queue_views.label_queue, name="label-queue"),
    path("label/skipped/", queue_views.retry_skipped, name="retry-skipped"),
    path("label/answers/", progress_views.answers, name="answers"),
    path("label/team/", progress_views.team, name="team"),
    path("label/batches/", batch_views.batches, name="batches"),
    path("label/batches/new/", batch_views.new_batch, name="new-batch"),
    path("label/batches/new/count/", batch_views.item_count, name="item-count"),
    path("label/batches/first/", batch_views.first_sample, name="first-sample"),
    path("label/batches/<int:batch_id>/", batch_views.batch, name="batch"),
    path("label/batches/<int:batch_id>/pause/", batch_views.pause_batch, name="pause-batch"),
    path("label/batches/<int:batch_id>/delete/", batch_views.delete_batch, name="delete-batch"),
    path("label/gold/", gold_views.gold, name="gold"),
    path("label/gold/<int:item_id>/", gold_views.gold_item, name="gold-item"),
    path("label/guidelines/", guideline_views.guidelines, name="guidelines"),
    path("label/guidelines/<int:version>/", guideline_views.guidelines, name="guidelines-version"),
    path("label/guidelines/edit/", guideline_views.edit_guidelines, name="edit-guidelines"),
]
