/** Feishu saying no: the `code` and `msg` of its answer. */
export class Refusal extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

export function badParameter(detail: string): Refusal {
  return new Refusal(230001, `Your request contains an invalid request parameter: ${detail}`);
}

const CARD_FAULTS = {
  overLimit: 11310,
  locked: 11310,
  badUser: 100290,
  badImage: 200570,
  badJson: 200621,
  oldTag: 200861,
};

/** Every bad card has the same code. Only the message tells the causes apart. */
export function badCard(cause: keyof typeof CARD_FAULTS, detail: string): Refusal {
  return new Refusal(230099, `Failed to create card content, ext=ErrCode: ${CARD_FAULTS[cause]}; ErrMsg: ${detail};`);
}
