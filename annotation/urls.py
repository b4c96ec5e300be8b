from django.contrib import admin
from django.urls import include, path

from annotation.views.editor import editor

urlpatterns = [
    path("api/v1/", include("annotation.api.urls")),
    path("annotate/<int:id>/", editor, name="editor"),
    path("admin/", admin.site.urls),
    path("accounts/", include("django.contrib.auth.urls")),
]
