# Larkcrew's defaults. Override a key in $LARKCREW_HOME/config.yaml; the environment overrides both.

language: zh-CN # or en
timezone: Asia/Shanghai
admins: [] # open ids (ou_…)
concurrency: 8 # agent runs at once
role_concurrency: {} # a lower cap for a role, such as { coder: 2 }
home_chat: "" # the chat (oc_…) that tasks made in a shell report to
log_level: info

server:
  host: 127.0.0.1 # LARKCREW_HOST
  port: 3000 # LARKCREW_PORT

feishu:
  app_id: "" # FEISHU_APP_ID; with no credentials, `serve` starts the playground
  app_secret: "" # FEISHU_APP_SECRET
  encrypt_key: "" # FEISHU_ENCRYPT_KEY
  verification_token: "" # FEISHU_VERIFICATION_TOKEN
  domain: feishu # FEISHU_DOMAIN: feishu, lark, or a URL
  timeout_seconds: 15

model:
  url: "" # LARKCREW_MODEL_URL: any OpenAI-compatible endpoint, up to but without /chat/completions
  key: "" # LARKCREW_MODEL_KEY
  name: "" # LARKCREW_MODEL

workspace:
  keep_days: 7 # how long a closed task's folder stays
  gc_cron: "17 4 * * *"

# Folders and repositories that a chat may name with --project, for example:
#   site: { path: /srv/site, workspace: worktree, chats: [oc_…] }
projects: {}

plans:
  resume_cron: "* * * * *" # the sweep that picks up whatever was dropped; a seconds field is allowed

limits:
  webhook_bytes: 1048576
  title_chars: 200
  body_chars: 100000
  file_bytes: 31457280
  plan_tasks: 200
  commands_per_minute: 60
  run_minutes: 30
  run_steps: 60
  failed_runs: 3
  agent_rejections: 3
