import { TriangleAlert } from "lucide-react";

export function ErrorText({ text }: { text: string }) {
  if (!text) return null;
  return (
    <p className="error-text" role="alert">
      <TriangleAlert />
      <span>{text}</span>
    </p>
  );
}
