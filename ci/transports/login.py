"""A site with Django's own login form, sessions and middleware: python login.py DATABASE."""

import os
import sys

import django
from django.conf import settings
from django.core.management import call_command

FORM = '<form method="post">{% csrf_token %}{{ form }}</form>'
settings.configure(
    SECRET_KEY="only for this test",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": sys.argv[1]}},
    INSTALLED_APPS=[f"django.contrib.{it}" for it in ["auth", "contenttypes", "sessions"]],
    MIDDLEWARE=[
        "django.middleware.gzip.GZipMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "OPTIONS": {
                "loaders": [
                    ("django.template.loaders.locmem.Loader", {"registration/login.html": FORM})
                ]
            },
        }
    ],
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    LOGIN_REDIRECT_URL="/me",
    SESSION_COOKIE_DOMAIN="localhost",
    SESSION_COOKIE_AGE=3600,
)
django.setup()


def me(request):
    from django.http import JsonResponse

    length = request.headers.get("Content-Length")
    return JsonResponse({"name": request.user.username, "sent": request.COOKIES, "length": length})


def routes():
    from django.contrib.auth.models import User
    from django.contrib.auth.views import LoginView
    from django.urls import path

    call_command("migrate", verbosity=0)
    User.objects.create_user("ana", password="open sesame")
    return [path("login", LoginView.as_view()), path("me", me)]


urlpatterns = []
urlpatterns += routes()
call_command("runserver", f"127.0.0.1:{os.environ['PORT']}", use_reloader=False)
