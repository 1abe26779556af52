import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";

const MAX_ADDRESS_BYTES = 100;

export interface Sockets {
  /** Gives the function that stops listening, or null where this folder cannot hold a socket. */
  listen(name: string, onVisit: (socket: Socket) => void): Promise<(() => void) | null>;
  /** "refused" is the kernel's word that whoever listened there has ended. */
  dial(name: string): Promise<Socket | "refused" | "unknown">;
  close(): void;
}

/** Unix sockets in a folder. Their addresses must be short, so on Linux they go through a descriptor of the folder. */
export function socketsIn(folder: string): Sockets {
  const descriptor = process.platform === "linux" ? openSync(folder, "r") : null;
  const address = (name: string): string | null => {
    const path = join(descriptor === null ? folder : `/proc/self/fd/${descriptor}`, `${name}.sock`);
    return process.platform === "win32" || Buffer.byteLength(path) > MAX_ADDRESS_BYTES ? null : path;
  };
  return {
    async listen(name, onVisit) {
      const path = address(name);
      if (!path) return null;
      const server = createServer((socket) => onVisit(socket.on("error", () => {}))).unref();
      return once(server.listen(path), "listening").then(
        () => () => void server.close(),
        () => null,
      );
    },
    async dial(name) {
      const path = address(name);
      if (!path) return "unknown";
      const socket = connect(path);
      return once(socket, "connect").then(
        () => socket,
        (error: NodeJS.ErrnoException) => (error.code === "ECONNREFUSED" ? "refused" : "unknown"),
      );
    },
    close: () => void (descriptor !== null && closeSync(descriptor)),
  };
}
