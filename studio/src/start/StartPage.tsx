import "./start.css";
import { ArrowLeft } from "lucide-react";
import { useEffect, useState } from "react";
import type { KnownShow, Shows } from "../protocol";
import { http, messageOf } from "../server/http";
import { ErrorText } from "../ui/ErrorText";
import mark from "../ui/mark.svg";
import { NewShowForm } from "./NewShowForm";
import { OpenShow } from "./OpenShow";

export function StartPage() {
  const [shows, setShows] = useState<Shows | null>(null);
  const [error, setError] = useState("");
  const [original, setOriginal] = useState<KnownShow | null>(null);
  const current = shows?.recent.find((show) => show.is_this_one);

  useEffect(() => {
    http.shows().then(setShows, (refusal) => setError(messageOf(refusal)));
  }, []);

  return (
    <div className="start page">
      <main>
        <header>
          <img src={mark} alt="" />
          <h1>Marotte</h1>
          <a className="button plain" href="/">
            <ArrowLeft />
            <span className="one-line">Back to {current?.name ?? "the studio"}</span>
          </a>
        </header>
        <ErrorText text={error} />
        {shows && (
          <div className="start-columns">
            <NewShowForm
              key={original?.folder}
              shows={shows}
              original={original}
              onCancel={() => setOriginal(null)}
            />
            <OpenShow recent={shows.recent} onCopy={setOriginal} />
          </div>
        )}
      </main>
    </div>
  );
}
