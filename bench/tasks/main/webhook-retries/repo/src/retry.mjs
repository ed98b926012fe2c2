export function shouldRetry(response) {
  return response.status === 500;
}

// TODO: honour Retry-After
export function delayMs(attempt, response) {
  if (attempt < 0 || !response) throw new RangeError("Expected an attempt from 0, and its response");
  return 1000;
}
