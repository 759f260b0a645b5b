// A Runner in a worker of its own, which can be stopped at any moment.
import { workerCode } from "built:page";
import type { Runner } from "./runner";

export interface Question {
  method: keyof Runner;
  values: unknown[];
}
export type Answer = { result: unknown } | { message: string };

export class Stopped extends Error {}

const script = URL.createObjectURL(new Blob([workerCode], { type: "text/javascript" }));

export class Remote {
  private worker?: Worker;
  private waiting: { resolve(result: unknown): void; reject(error: Error): void }[] = [];

  constructor(private readonly code: WebAssembly.Module) {}

  get isBusy(): boolean {
    return this.waiting.length > 0;
  }

  ask<M extends keyof Runner>(
    method: M,
    ...values: Parameters<Runner[M]>
  ): Promise<ReturnType<Runner[M]>> {
    this.worker ??= this.start();
    this.worker.postMessage({ method, values } satisfies Question);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  /** Rejects what is unanswered with Stopped. The next question starts a new Runner. */
  stop(): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.waiting.splice(0).forEach((asker) => asker.reject(new Stopped("Stopped.")));
  }

  private start(): Worker {
    const worker = new Worker(script);
    worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      const asker = worker === this.worker ? this.waiting.shift() : undefined;
      if ("message" in data) {
        asker?.reject(new Error(data.message));
      } else {
        asker?.resolve(data.result);
      }
    };
    worker.postMessage(this.code);
    return worker;
  }
}
