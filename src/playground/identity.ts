/** The playground's app id. It has a real id's shape because the SDK's long connection refuses any other. */
export const PLAYGROUND_APP_ID = "cli_0000000000001a4c";
