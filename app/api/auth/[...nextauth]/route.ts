import NextAuth from "next-auth";
import type { NextRequest } from "next/server";
import { service } from "@/lib/service-handle";

function handle(request: NextRequest, context: { params: Promise<{ nextauth: string[] }> }): Promise<Response> {
  return NextAuth(request, context, service().authOptions);
}

export { handle as GET, handle as POST };
