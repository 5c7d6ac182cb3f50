from django.urls import path

from annotate.files import erase_views, export_views, import_views, suggestions

urlpatterns = [
    path("corpus/import/", import_views.import_list, name="import"),
    path("corpus/import/<int:import_id>/", import_views.one_import, name="one-import"),
    path("corpus/import/<int:import_id>/undo/", import_views.undo, name="undo-import"),
    path("corpus/import/<int:import_id>/rejected.csv", import_views.rejected_rows, name="rejected-rows"),
    path("corpus/export/", export_views.export_page, name="export"),
    path("corpus/export/count/", export_views.export_counts, name="export-count"),
    path("corpus/export/<slug:name>.<slug:format>", export_views.export_file, name="export-file"),
    path("corpus/erase/", erase_views.erase, name="erase"),
    path("corpus/targets/suggestions/", suggestions.target_suggestions, name="target-suggestions"),
]
