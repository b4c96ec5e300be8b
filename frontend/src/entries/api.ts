/** Starts Swagger UI, which the page has loaded from this server. */
declare const SwaggerUIBundle: (options: object) => void;

const root = document.getElementById("api-reference") as HTMLElement;
const html = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function followTheme(): void {
  const { theme } = html.dataset;
  html.classList.toggle(
    "dark-mode",
    theme === "dark" || (theme !== "light" && prefersDark.matches),
  );
}

followTheme();
prefersDark.addEventListener("change", followTheme);
new MutationObserver(followTheme).observe(html, { attributeFilter: ["data-theme"] });

SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  validatorUrl: null, // It would send the schema's address to an outside host.
  requestInterceptor(request: { headers: Record<string, string> }) {
    request.headers["X-CSRFToken"] = root.dataset.csrf ?? "";
    return request;
  },
});

export {};
