// A small window gets fewer tools at a time, and shorter instructions.

const SMALL_WINDOW = 8000;

export const isSmallWindow = (window: number): boolean => window < SMALL_WINDOW;
