/** A request the shop turns down. The customer sees the message. */
export class Refusal extends Error {
  constructor(message, status = 422) {
    super(message);
    this.status = status;
  }
}
