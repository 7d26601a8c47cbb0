// Where the bunting hangs on the back wall: a low row 0, seen behind a single balloon, and a high row 1.

float bunting_height(float x, int row) {
    float swag = fract(x / (row == 0 ? 1.0667 : 1.6) + (row == 0 ? 0.5 : 0.0)) * 2.0 - 1.0;
    return row == 0 ? 0.80 + 0.13 * swag * swag : 1.74 + 0.16 * swag * swag;
}
