# Larkcrew's defaults. Override a key in $LARKCREW_HOME/config.yaml; the environment overrides both.

language: zh-CN # or en
timezone: Asia/Shanghai
admins: [] # open ids (ou_…)
concurrency: 8 # agent runs at once
role_concurrency: {} # a lower cap for a role, such as { coder: 2 }
home_chat: "" # the chat (oc_…) that tasks made in a shell report to
log_level: info
page_pictures: true # with LibreOffice, show documents' pages on review cards, on the web board and to a deck's author

server:
  host: 127.0.0.1 # LARKCREW_HOST
  port: 3000 # LARKCREW_PORT

web:
  public_url: "" # LARKCREW_PUBLIC_URL: where people reach this server; with it, cards link to the web board
  link_days: 7 # how long a chat's link works

metrics:
  token: "" # LARKCREW_METRICS_TOKEN; without one there is no /metrics

backup:
  keep: 7 # daily backups of the database and stored files; 0 makes none

feishu:
  app_id: "" # FEISHU_APP_ID; with no credentials, `serve` starts the playground
  app_secret: "" # FEISHU_APP_SECRET
  encrypt_key: "" # FEISHU_ENCRYPT_KEY
  verification_token: "" # FEISHU_VERIFICATION_TOKEN
  domain: feishu # FEISHU_DOMAIN: feishu, lark, or a URL
  connection_mode: "" # FEISHU_CONNECTION_MODE: webhook or websocket; by default webhook if an Encrypt Key is set
  timeout_seconds: 15
  copies_kept: 1000 # cloud copies of long text; past it the oldest are deleted. Feishu allows 1,500 in a folder
  monthly_calls: 0 # the calls a month that the tenant's plan leaves this bot; near it, progress edits stop. 0: no limit

# Who may use the bot. An empty list allows all.
access:
  chats: [] # oc_…
  people: [] # ou_…; admins are always allowed
  other_tenants: false # people of other organisations, in external groups

model:
  url: "" # LARKCREW_MODEL_URL: any OpenAI-compatible endpoint, up to but without /chat/completions
  key: "" # LARKCREW_MODEL_KEY
  name: "" # LARKCREW_MODEL; or provider:model
  fallback: "" # used while a role's model is down or refuses
  stall_seconds: 120 # silence after which an answer is given up and asked for again
  # For the default model's provider. 0 leaves a limit to the preset or the provider.
  max_output_tokens: 0 # the longest answer
  context_tokens: 0 # the model's context; needed for a server that cuts prompts in silence, as Ollama does
  extra: {} # further fields of every request, such as { enable_thinking: false }

# With no model.url, the first that has a key is used: these, then your own, then ark (ARK_API_KEY), glm (ZAI_API_KEY)
# and minimax (MINIMAX_API_KEY). Each also takes url, model, api, max_output_tokens, context_tokens and extra.
providers:
  deepseek: { key: "" } # DEEPSEEK_API_KEY
  dashscope: { key: "" } # DASHSCOPE_API_KEY
  moonshot: { key: "" } # MOONSHOT_API_KEY
  openai: { key: "" } # OPENAI_API_KEY
  anthropic: { key: "" } # ANTHROPIC_API_KEY

# For a million tokens, by model name, such as: my-model: { input: 2, output: 8, cached_input: 0.5 }
prices: {}
currency: ¥

search:
  provider: "" # LARKCREW_SEARCH_PROVIDER: tavily, bocha or searxng
  key: "" # LARKCREW_SEARCH_KEY
  url: "" # LARKCREW_SEARCH_URL; searxng needs one

fetch:
  allow_private: [] # host names, addresses or CIDR ranges that agents may read although they are private

images:
  url: "" # LARKCREW_IMAGES_URL: OpenAI-compatible, up to but without /images/generations
  key: "" # LARKCREW_IMAGES_KEY
  model: "" # LARKCREW_IMAGES_MODEL

sandbox:
  network: false
  timeout_seconds: 120
  read_paths: [] # further host folders that commands may read, such as a toolchain
  allow_unsandboxed: false # with no bubblewrap, run agents' commands on the host itself

workspace:
  keep_days: 7 # how long a closed task's folder stays
  gc_cron: "17 4 * * *"

# Folders and repositories that a chat may name with --project, for example:
#   site: { path: /srv/site, workspace: worktree, chats: [oc_…] }
projects: {}

# With a queue, roles marked `remote: true` run on `larkcrew worker`.
queue:
  url: "" # LARKCREW_QUEUE_URL: redis://… or rediss://…, for Redis or Valkey
  server_url: "" # LARKCREW_SERVER_URL: where a worker reaches the bot
  silence_seconds: 30 # after which a worker is taken for dead, and its task goes to another

plans:
  resume_cron: "* * * * *" # when open plans get a turn; a seconds field is allowed

# Dates (YYYY-MM-DD) that override China's calendar of holidays and make-up working days.
calendar:
  holidays: []
  workdays: []

# For a review or a question left waiting: one a day, on working days, between these times.
reminders:
  from: "09:00"
  until: "18:00"
  max: 3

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
  subtasks: 10
  request_tokens: 2000000
  chat_day_tokens: 20000000
  day_tokens: 100000000
