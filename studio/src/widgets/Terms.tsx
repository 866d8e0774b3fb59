import "./terms.css";

export function Terms({ terms }: { terms: string[] }) {
  return (
    <ul className="terms" aria-label="The model's terms">
      {[...new Set(terms)].map((term) => (
        <li key={term}>{term}</li>
      ))}
    </ul>
  );
}
