"""A Django site in one file, with a stock admin form. Arguments: its database, and the port on loopback."""

import socket
import sys
import types

import django
from django.conf import settings

_APPS = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")
_CONTEXT = (
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
)
_STARTS = "Ash Bex Cam Dun Elm Fal Glen Hart Ips Kings Lang Mar Nor Oak Pen Red Stan Thorn Wal York"
_ENDS = "borough bridge bury field ford ham mouth stead ton wick"
TOWNS = [f"{start}{end}" for start in _STARTS.split() for end in _ENDS.split()]
MANAGERS = ("Ines Roth", "Olga Marsh", "Oliver Pike", "Sam Okafor", "Tove Lind")
urlpatterns = []


def start(desk, database):
    """Serve it for the length of a test, and return its address."""
    from tests.support.waiting import wait_until

    def answers():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    desk.start(sys.executable, __file__, database, port)
    wait_until(answers, 120)
    return f"http://127.0.0.1:{port}"


def signed_in(respond):
    def middleware(request):
        from django.contrib.auth.models import User

        request.user = User.objects.get()
        return respond(request)

    return middleware


def serve(database, port):
    crm = sys.modules["crm"] = types.ModuleType("crm")
    crm.__path__ = [database.rpartition("/")[0]]
    settings.configure(
        DEBUG=True,
        SECRET_KEY="only for this test",
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        INSTALLED_APPS=[*(f"django.contrib.{each}" for each in _APPS), "crm"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            f"{__name__}.signed_in",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": _CONTEXT},
            }
        ],
    )
    django.setup()
    from django.contrib import admin
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.db import connection, models
    from django.urls import path

    class Manager(models.Model):
        name = models.CharField(max_length=80)

        class Meta:
            app_label, ordering = "crm", ("name",)

        def __str__(self):
            return self.name

    class Customer(models.Model):
        name = models.CharField(max_length=80)
        town = models.CharField(max_length=40, choices=[(each, each) for each in TOWNS])
        manager = models.ForeignKey(Manager, models.CASCADE, null=True, blank=True)
        active = models.BooleanField(default=True)
        newsletter = models.BooleanField(default=False)
        start_date = models.DateField()
        address = models.TextField(blank=True)
        notes = models.TextField(blank=True)
        credit_limit = models.DecimalField(max_digits=9, decimal_places=2)

        class Meta:
            app_label = "crm"

        def __str__(self):
            return self.name

    admin.site.register(Manager, search_fields=["name"])
    admin.site.register(Customer, autocomplete_fields=["manager"])  # a dropdown that the page draws
    urlpatterns.append(path("admin/", admin.site.urls))
    call_command("migrate", verbosity=0)
    with connection.schema_editor() as editor:
        editor.create_model(Manager)
        editor.create_model(Customer)
    Manager.objects.bulk_create(Manager(name=each) for each in MANAGERS)
    User.objects.create_superuser("clerk")
    call_command("runserver", f"127.0.0.1:{port}", use_reloader=False)


if __name__ == "__main__":
    serve(*sys.argv[1:])
