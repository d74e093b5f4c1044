const SCHEMAS = "http://schemas.openxmlformats.org";

export const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
export const WORD = `${SCHEMAS}/wordprocessingml/2006/main`;
export const SPREADSHEET = `${SCHEMAS}/spreadsheetml/2006/main`;
export const PRESENTATION = `${SCHEMAS}/presentationml/2006/main`;

// These two each start several namespaces, such as `${DRAWING}/chart`.
export const PACKAGE = `${SCHEMAS}/package/2006`;
export const DRAWING = `${SCHEMAS}/drawingml/2006`;
