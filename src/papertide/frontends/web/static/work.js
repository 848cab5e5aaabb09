// Follows slow work. Once that is over, the same address has the result.

const panel = document.querySelector("[data-job]");

async function follow() {
  const response = await fetch(`/api/jobs/${panel.dataset.job}`).catch(() => null);
  if (!response) return setTimeout(follow, 2000); // As after the computer has slept.
  const { job } = await response.json();
  if (job?.state !== "running") return location.reload();
  const bar = panel.querySelector("progress");
  if (job.total) Object.assign(bar, { max: job.total, value: job.done });
  else bar.removeAttribute("value");
  const count = [job.done, job.total].filter(Boolean).map((each) => each.toLocaleString("en"));
  panel.querySelector(".step").textContent = job.done ? `${job.step}: ${count.join(" of ")}` : job.step;
  const told = document.getElementById("told");
  for (const textContent of job.notices.slice(told.children.length)) {
    told.append(Object.assign(document.createElement("li"), { textContent }));
  }
  setTimeout(follow, 400);
}

if (panel) follow();
