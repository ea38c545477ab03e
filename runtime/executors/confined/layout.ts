/** Where a confined agent sees things. /kandev is a name that neither an image nor a workspace is likely to have. */
export const layout = { home: "/root", temp: "/kandev/tmp", store: "/kandev/store" } as const;
