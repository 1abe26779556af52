"use client";

// Repeated here so that the navigation stays around it.
export { default } from "../error";
