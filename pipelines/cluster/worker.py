"""The Celery application that a worker serves: `celery -A periop.pipelines.cluster.worker`."""

import os

from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_task

app = make_app({"broker": os.environ["PERIOP_BROKER"], "backend": os.environ["PERIOP_BROKER"]})
app.conf.update(
    # A worker holds only the step that it is running, and says so. That is how a run learns what a dead one held.
    task_acks_late=True,
    task_track_started=True,
    worker_prefetch_multiplier=1,
    # Redis would otherwise hand a step that takes over an hour to a second worker.
    broker_transport_options={"visibility_timeout": 30 * 24 * 3600},
)
execute_plan = create_task(app)
