// Brightness is counted in stops, the logarithm of the luminance. The bins cover those from -10 to 6.
const int bin_count = 64;
const float darkest = -10.0, bins_per_stop = 4.0;

float bin_of(float stops) { return (stops - darkest) * bins_per_stop; }
float stops_of(int bin) { return darkest + (float(bin) + 0.5) / bins_per_stop; }
